"""Why the parser chose each relation."""

from collections.abc import Iterator

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import Relation, Span
from crfdisc.formats.escaping import one_line
from crfdisc.formats.writers import text
from crfdisc.learners.linear import BEST
from crfdisc.model.stages import Stages
from crfdisc.stages.classifier import YES
from crfdisc.stages.findings import Finding, Trace
from crfdisc.stages.segmenter import constituents
from crfdisc.stages.trimmer import CUT

_WIDEST = 48


def explain(stages: Stages, relation: Relation, found: Finding) -> str:
    """Write a relation as text, with the reasons for an explicit one beneath it."""
    heading = text.render(Annotation(relation.arg1.document, (relation,))).rstrip("\n")
    lines = _reasons(stages, found.trace, found.detection) if found.trace else ()
    return "\n".join([heading, *(f"  {line}" for line in lines), "\n"])


def _reasons(stages: Stages, trace: Trace, chance: float) -> Iterator[str]:
    arguments, cuts, trimmed = trace
    connective, document = arguments.connective, arguments.document
    yield _line(f"connective {chance:.2f}", stages.connectives.classifier.explain(connective, YES))
    yield _line("path", " > ".join(node.label for node in connective.spine))
    if stages.segmenter:
        classifier, items = stages.segmenter.classifier, constituents(connective)
        for item, label, row in zip(
            items, arguments.labels, classifier.probabilities(items), strict=True
        ):
            words = one_line(Span(document, tuple(item.node.indices)).text)
            words = words if len(words) <= _WIDEST else f"{words[: _WIDEST - 3]}..."
            marginal = row[classifier.learner.classes.index(label)]
            yield f"  {label:4} {marginal:.2f}  {item.node.label:5} {words}"
            yield f"{'':19}{one_line(classifier.explain(item, label))}"
    if stages.ranker and arguments.rank:
        reason = stages.ranker.classifier.explain(arguments, BEST)
        yield _line("ranker", f"took proposal {arguments.rank + 1}: {reason}")
    if not arguments.in_one_sentence:
        first, second = arguments.sentence_numbers
        yield _line("Arg1", f"none in this sentence; took the one {second - first} back")
    if trimmer := stages.trimmer:
        for piece in cuts:
            cut = Span(document, tuple(piece.extent)).text
            yield _line("trimmer", f"cut '{cut}': {trimmer.classifier.explain(piece, CUT)}")
        if not cuts:
            yield _line("trimmer", "cut nothing")
    judged = arguments if stages.trimmer and stages.trimmer.runs_last else trimmed
    [(sense, _)] = stages.senses.predict([judged])
    yield _line("sense", stages.senses.classifier.explain(judged, sense))


def _line(stage: str, reason: str) -> str:
    return f"{stage}: {one_line(reason)}"
