"""The trimmer: prunes attributions and other extra material from the arguments."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, tidy
from crfdisc.core.tree import Node
from crfdisc.features.candidates import Arguments, Piece, top_nodes
from crfdisc.stages.attribution import reporting_phrases
from crfdisc.stages.classifier import Classifier, Settings
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.segmenter import ARG1, ARG2

CUT, KEEP = "cut", "keep"
_TIMES_OF_SPEECH = frozenset({"after", "and", "as", "before", "then", "when", "while"})


@dataclass(frozen=True)
class Trimmer:
    classifier: Classifier
    threshold: float
    set_off_only: bool

    @classmethod
    def fit(
        cls, cases: Sequence[GoldArguments], outputs: Sequence[Arguments | None], settings: Settings
    ) -> Trimmer:
        """Learn from out-of-fold output: on its own training data the segmenter hardly errs."""
        groups, labels, set_off_only = [], [], settings.options["set_off_only"]
        for case, arguments in zip(cases, outputs, strict=True):
            if arguments:
                wanted = {ARG1: set(case.arg1), ARG2: set(case.arg2)}
                # An argument in the wrong place is no lesson in trimming.
                group = [
                    p
                    for p in pieces(arguments, set_off_only)
                    if not wanted[p.role].isdisjoint(p.indices)
                ]
                asides = case.gold.attributions if settings.options["learn_attributions"] else ()
                groups.append(group)
                labels.append([_label(piece, wanted[piece.role], asides) for piece in group])
        return cls(settings.learn(groups, labels), settings.options["threshold"], set_off_only)

    def cuts(self, arguments: Arguments) -> list[Piece]:
        found = list(pieces(arguments, self.set_off_only))
        chances = self.classifier.chances(found, CUT)
        return [
            piece for piece, chance in zip(found, chances, strict=True) if chance > self.threshold
        ]


def without_cuts(arguments: Arguments, cuts: Sequence[Piece]) -> Arguments:
    """Remove the cuts from the arguments, but never leave one empty."""
    cut = {index for piece in cuts for index in piece.node.indices}
    if not cut:
        return arguments
    document, connective = arguments.document, arguments.connective
    arg1, arg2 = (tidy(document, set(x) - cut, connective.indices) for x in arguments.both)
    if not arg1 and arguments.in_one_sentence and connective.text not in _TIMES_OF_SPEECH:
        # Arg1 was only "the company said", so it should be what was said.
        said = set(range(connective.sentence.start, arguments.arg1[0]))
        arg1 = tidy(document, said - {*arguments.arg2, *connective.indices}, connective.indices)
    return replace(arguments, arg1=arg1 or arguments.arg1, arg2=arg2 or arguments.arg2)


def pieces(arguments: Arguments, set_off_only: bool) -> Iterator[Piece]:
    """Yield the arguments' constituents and words. A whole argument counts only as an attribution.

    With `set_off_only`, just attribution phrases and the phrases that follow punctuation.
    """
    document = arguments.document
    is_word = document.is_word
    for role, indices, tops in zip((ARG1, ARG2), arguments.both, arguments.tops, strict=True):
        phrases = reporting_phrases(document, document.sentence_of(indices[0]))
        kinds = {index: kind for kind, phrase in phrases for index in phrase}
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
    marked = piece.attribution == "aside" and any(n in attributed for n in piece.node.indices)
    extra = wanted.isdisjoint(piece.node.indices)
    return CUT if extra or (marked and piece.arguments.in_one_sentence) else KEEP
