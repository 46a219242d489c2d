"""The trimmer: prunes attributions and other extra material from the arguments."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, tidy
from crfdisc.core.reporting import SPEAKING
from crfdisc.core.tree import Node
from crfdisc.features.candidates import Arguments, Piece, top_nodes
from crfdisc.stages.attributions import Voices
from crfdisc.stages.classifier import Classifier, Labelled, Settings
from crfdisc.stages.findings import Trace
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.openers import opener_at
from crfdisc.stages.reporting_phrases import reporting_phrases
from crfdisc.stages.segmenter import ARG1, ARG2

CUT, KEEP = "cut", "keep"
_TIMES_OF_SPEECH = frozenset({"after", "and", "as", "before", "then", "when", "while"})


@dataclass(frozen=True)
class Trimmer:
    """A `derived` one learned the PDTB's spans, where the other stages learned the corpus's."""

    classifier: Classifier
    threshold: float
    set_off_only: bool
    phrases_only: bool = False
    derived: bool = False

    @property
    def runs_last(self) -> bool:
        """Otherwise it mends the segmenter's errors, and the later stages build on its cuts."""
        return self.derived or self.phrases_only

    @classmethod
    def fit(
        cls,
        cases: Sequence[GoldArguments],
        outputs: Sequence[tuple[Arguments, Voices] | None],
        settings: Settings,
    ) -> Trimmer:
        """Learn from out-of-fold output: on its own training data the segmenter hardly errs."""
        options = settings.options
        # A recipe that asks for `set_off_only` may inherit `phrases_only`.
        modes = options["set_off_only"], options["phrases_only"] and not options["set_off_only"]
        examples = cls.examples(cases, outputs, modes, asides=options["learn_attributions"])
        return cls(settings.learn(*examples), options["threshold"], *modes, options["derived"])

    @staticmethod
    def examples(
        cases: Sequence[GoldArguments],
        outputs: Sequence[tuple[Arguments, Voices] | None],
        modes: tuple[bool, bool],
        *,
        asides: bool = False,
    ) -> Labelled:
        groups, labels = [], []
        for case, output in zip(cases, outputs, strict=True):
            if output:
                wanted, gold = {ARG1: set(case.arg1), ARG2: set(case.arg2)}, case.gold
                group = [
                    p for p in _offered(*output, *modes) if _is_a_lesson(p, wanted[p.role], gold)
                ]
                groups.append(group)
                labels.append(
                    [_label(p, wanted[p.role], gold.attributions if asides else ()) for p in group]
                )
        return groups, labels

    def predict(self, arguments: Arguments, voices: Voices) -> Trace:
        found = list(_offered(arguments, voices, self.set_off_only, self.phrases_only))
        learned = zip(found, self.classifier.chances(found, CUT), strict=True)
        chances = [1.0 if _is_reported_speech(piece) else chance for piece, chance in learned]
        cuts = [x for x, chance in zip(found, chances, strict=True) if chance > self.threshold]
        if not self.phrases_only:
            return Trace(arguments, cuts, _without(arguments, cuts))
        cuts = _from_the_start(cuts)
        certainty = math.prod(max(chance, 1 - chance) for chance in chances)
        trimmed = _without(arguments, cuts)
        return Trace(arguments, cuts, replace(trimmed, probability=trimmed.probability * certainty))


def _offered(
    arguments: Arguments, voices: Voices, set_off_only: bool, phrases_only: bool
) -> Iterator[Piece]:
    return phrases(arguments, voices) if phrases_only else pieces(arguments, set_off_only)


def _is_reported_speech(piece: Piece) -> bool:
    """Spot the phrases that need no judging, since the relation cannot hold of the saying.

    That is so inside what someone said, and wherever the phrase is only an aside.
    """
    report, signal = piece.report, piece.arguments.connective.start
    if report is None or report.is_personal:
        return False
    speaks = piece.document.words[report.verb] in SPEAKING or report.kind == "according"
    apart = (
        signal not in report.document.sentence_of(report.verb).indices
        or signal < report.phrase.start
    )
    return speaks and (signal in report.content or (report.kind != "lead" and apart))


def _is_a_lesson(piece: Piece, wanted: set[int], gold: Annotation) -> bool:
    """An argument in the wrong place is none, nor is an attribution that the corpus lacks."""
    if not piece.report:
        return not wanted.isdisjoint(piece.indices)
    marked = not gold.attributions or piece.report.verb in gold.attributions
    return marked and not wanted.isdisjoint([*piece.indices, *piece.report.content])


def _from_the_start(cuts: list[Piece]) -> list[Piece]:
    """Drop the cut of a linking word that a kept word precedes."""
    gone = {index for piece in cuts for index in piece.extent}

    def opens(piece: Piece) -> bool:
        before = (n for n in piece.indices if n < piece.extent[0])
        return all(n in gone or not piece.document.is_word[n] for n in before)

    return [piece for piece in cuts if piece.report or opens(piece)]


def _without(arguments: Arguments, cuts: Sequence[Piece]) -> Arguments:
    """Remove the cuts from the arguments, but never leave one empty."""
    cut = {index for piece in cuts for index in piece.extent}
    if not cut:
        return arguments
    document, connective = arguments.document, arguments.connective
    arg1, arg2 = (tidy(document, set(x) - cut, connective.indices) for x in arguments.both)
    inside = [x.report for x in cuts if x.report and connective.start in x.report.content]
    if (
        not arg1
        and arguments.in_one_sentence
        and (inside or connective.text not in _TIMES_OF_SPEECH)
    ):
        # Arg1 was only "the company said", so it should be what was said.
        said = set(range(connective.sentence.start, arguments.arg1[0]))
        said = set(inside[0].content) - cut if inside else said
        arg1 = tidy(document, said - {*arguments.arg2, *connective.indices}, connective.indices)
    return replace(arguments, arg1=arg1 or arguments.arg1, arg2=arg2 or arguments.arg2)


def phrases(arguments: Arguments, voices: Voices) -> Iterator[Piece]:
    """Yield each argument's attribution phrases, and the linking words at its start."""
    document, connective = arguments.document, arguments.connective
    for role, indices in zip((ARG1, ARG2), arguments.both, strict=True):
        covered: set[int] = set()
        for report in voices.in_sentence_of(indices[0]):
            inside = connective.start in report.content
            # A relation inside what is reported has no use for anything before that.
            start = 0 if inside and report.kind == "lead" else report.phrase.start
            own = tuple(n for n in indices if start <= n < report.phrase.stop)
            if report.verb in own and not report.verb < connective.start < report.phrase.stop:
                covered.update(own)
                node = top_nodes(document, own)[-1]
                yield Piece(arguments, role, indices, node, report.kind, own, report)
        for index in (n for n in indices if document.is_word[n]):
            if index in covered:
                continue
            if not (opener := opener_at(document, index)):
                break
            covered.update(opener)
            yield Piece(arguments, role, indices, document.leaves[index], "none", opener)


def pieces(arguments: Arguments, set_off_only: bool) -> Iterator[Piece]:
    """Yield the arguments' constituents and words. A whole argument counts only as an attribution.

    With `set_off_only`, just attribution phrases and the phrases that follow punctuation.
    """
    document = arguments.document
    is_word = document.is_word
    for role, indices, tops in zip((ARG1, ARG2), arguments.both, arguments.tops, strict=True):
        found = reporting_phrases(document, document.sentence_of(indices[0]))
        kinds = {index: kind for kind, phrase in found for index in phrase}
        nodes: Iterable[Node] = (node for top in tops for node in top.walk())
        if set_off_only:
            attributed = (
                top_nodes(document, tidy(document, kinds.keys() & indices)) if kinds else []
            )
            nodes = dict.fromkeys([*attributed, *_after_marks(document, indices)])
        for node in nodes:
            whole = node.start <= indices[0] and indices[-1] < node.end and indices[0] not in kinds
            if not whole and (node.children or is_word[node.start]):
                inside = {kinds.get(n) for n in node.indices if is_word[n]} if kinds else set()
                kind = inside.pop() if len(inside) == 1 else None
                yield Piece(arguments, role, indices, node, kind or "none")


def _after_marks(document: Document, indices: Indices) -> Iterator[Node]:
    for index in indices:
        if not document.is_word[index]:
            mark = document.leaves[index]
            node = mark.right if mark.position else mark.parent
            if node and node.children:
                yield node


def _label(piece: Piece, wanted: set[int], attributed: Collection[int]) -> str:
    """Cut what gold leaves out, and asides that the corpus marks as attributions.

    GDTB keeps about half of those asides, where the PDTB keeps none.
    """
    marked = piece.attribution == "aside" and any(n in attributed for n in piece.extent)
    extra = wanted.isdisjoint([piece.report.verb] if piece.report else piece.extent)
    return CUT if extra or (marked and piece.arguments.in_one_sentence) else KEEP
