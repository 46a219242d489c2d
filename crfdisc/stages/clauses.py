"""Implicit relations inside a sentence.

An anchor stands in for the connective, so that the segmenter can find the arguments: the
"to" of an infinitive, a participle, an "and" that also means "then", a colon or a semicolon.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.relation import Relation, RelationType
from crfdisc.features.candidates import Connective
from crfdisc.stages.classifier import NO, Classifier, Labelled, Settings
from crfdisc.stages.gold import GoldArguments, gold_connectives, reviewed

_MARKS = frozenset({";", ":", "\u2014"})


class Anchored(NamedTuple):
    anchor: Connective
    sense: str
    probability: float
    sense_chance: float


@dataclass(frozen=True)
class ClauseFinder:
    classifier: Classifier
    threshold: float

    @classmethod
    def fit(cls, corpus: Sequence[Annotation], settings: Settings) -> ClauseFinder:
        return cls(settings.learn(*cls.examples(corpus)), settings.options["threshold"])

    @staticmethod
    def examples(corpus: Sequence[Annotation]) -> Labelled:
        groups, labels = [], []
        for gold in corpus:
            senses = {index: relation.sense for index, relation in _anchored(gold)}
            groups.append(reviewed(gold, anchors(gold.document)))
            labels.append([senses.get(anchor.start, NO) for anchor in groups[-1]])
        return groups, labels

    def predict(self, document: Document) -> list[Anchored]:
        return [
            found for found in self.score(anchors(document)) if found.probability > self.threshold
        ]

    def score(self, candidates: Sequence[Connective]) -> Iterator[Anchored]:
        """Give each anchor its likeliest sense, and the chance that it has any."""
        classes = self.classifier.learner.classes
        for anchor, row in zip(candidates, self.classifier.probabilities(candidates), strict=True):
            chances = dict(zip(classes, row.tolist(), strict=True))
            unrelated = chances.pop(NO, 0.0)
            if chances:
                sense = max(chances, key=chances.__getitem__)
                share = chances[sense] / (sum(chances.values()) or 1)
                yield Anchored(anchor, sense, 1 - unrelated, share)


def is_anchor(document: Document, index: int) -> bool:
    leaf, word = document.leaves[index], document.words[index]
    if leaf.label in ("TO", "VBG"):
        above = [node.label for node in leaf.ancestors() if node.start == index]
        return "S" in above
    if word == "and":
        return leaf.parent is not None and leaf.parent.label in ("S", "VP")
    return word in _MARKS


def anchors(document: Document) -> list[Connective]:
    inner = (n for sentence in document.sentences for n in sentence.indices[:-1])
    return [Connective(document, (index,)) for index in inner if is_anchor(document, index)]


def anchor_of(document: Document, arg2_start: int) -> int | None:
    """Find the anchor that opens Arg2, or the mark just before it."""
    if is_anchor(document, arg2_start):
        return arg2_start
    opens = arg2_start == document.sentence_of(arg2_start).start
    return arg2_start - 1 if not opens and document.words[arg2_start - 1] in _MARKS else None


def _anchored(gold: Annotation) -> Iterator[tuple[int, Relation]]:
    for relation in gold:
        start = relation.arg2.indices[0]
        local = relation.arg1.indices[0] in gold.document.sentence_of(start).indices
        if local and relation.type is RelationType.IMPLICIT:
            index = anchor_of(gold.document, start)
            if index is not None:
                yield index, relation


def anchor_cases(gold: Annotation) -> Iterator[GoldArguments]:
    """Yield what the segmenter must learn beyond explicit relations."""
    known = {indices for indices, _ in gold.explicit()}
    for index, relation in _anchored(gold):
        arg2 = tuple(n for n in relation.arg2.indices if n != index)
        if arg2 and (index,) not in known:
            yield GoldArguments(
                gold, Connective(gold.document, (index,)), relation.arg1.indices, arg2
            )


def gold_arguments(gold: Annotation, *, with_anchors: bool) -> list[GoldArguments]:
    explicit = [
        GoldArguments(gold, c, r.arg1.indices, r.arg2.indices) for c, r in gold_connectives(gold)
    ]
    return [*explicit, *anchor_cases(gold)] if with_anchors else explicit
