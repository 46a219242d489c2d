"""Why the parser chose each relation."""

from collections.abc import Iterator

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import RelationType, Span
from crfdisc.features.candidates import Arguments
from crfdisc.formats import text
from crfdisc.formats.inert import one_line
from crfdisc.learners.linear import BEST
from crfdisc.pipeline.parser import Parser
from crfdisc.pipeline.stages import Stages
from crfdisc.stages.judge import YES
from crfdisc.stages.segmenter import constituents
from crfdisc.stages.trimmer import CUT

_WIDEST = 48


def explain(parser: Parser, found: Annotation) -> str:
    """Write each relation as text, with the reasons for an explicit one beneath it."""
    document, stages = parser._prepare(found.document), parser._model.stages
    connectives = stages.connectives.predict(document)
    chosen = stages.choose([stages.propose(each.connective) for each in connectives])
    reasons = {
        each.connective.indices: list(_reasons(stages, arguments, each.probability))
        for each, arguments in zip(connectives, chosen, strict=True)
        if arguments
    }
    blocks = []
    for relation in found:
        signal = relation.connective if relation.type is RelationType.EXPLICIT else None
        # A minimal connective may have gained modifiers.
        keys = (signal.indices[start:] for start in range(len(signal.indices))) if signal else ()
        lines = next((reasons[key] for key in keys if key in reasons), [])
        heading = text.render(Annotation(found.document, (relation,))).rstrip("\n")
        blocks.append("\n".join([heading, *(f"  {line}" for line in lines), "\n"]))
    return "".join(blocks)


def _reasons(stages: Stages, arguments: Arguments, chance: float) -> Iterator[str]:
    connective, document = arguments.connective, arguments.document
    yield _line(f"connective {chance:.2f}", stages.connectives.judge.explain(connective, YES))
    yield _line("path", " > ".join(node.label for node in connective.spine))
    if stages.segmenter:
        judge, items = stages.segmenter.judge, constituents(connective)
        for item, label, row in zip(
            items, arguments.labels, judge.probabilities(items), strict=True
        ):
            words = one_line(Span(document, tuple(item.node.indices)).text)
            words = words if len(words) <= _WIDEST else f"{words[: _WIDEST - 3]}..."
            marginal = row[judge.learner.classes.index(label)]
            yield f"  {label:4} {marginal:.2f}  {item.node.label:5} {words}"
            yield f"{'':19}{one_line(judge.explain(item, label))}"
    if stages.ranker and arguments.rank:
        reason = stages.ranker.judge.explain(arguments, BEST)
        yield _line("ranker", f"took proposal {arguments.rank + 1}: {reason}")
    if not arguments.in_one_sentence:
        first, second = arguments.sentence_numbers
        yield _line("Arg1", f"none in this sentence; took the one {second - first} back")
    if trimmer := stages.trimmer:
        cuts = trimmer.cuts(arguments)
        for piece in cuts:
            cut = Span(document, tuple(piece.node.indices)).text
            yield _line("trimmer", f"cut '{cut}': {trimmer.judge.explain(piece, CUT)}")
        if not cuts:
            yield _line("trimmer", "cut nothing")
        arguments = trimmer.predict(arguments)
    [sense] = stages.senses.predict([arguments])
    yield _line("sense", stages.senses.judge.explain(arguments, sense))


def _line(stage: str, reason: str) -> str:
    return f"{stage}: {one_line(reason)}"
