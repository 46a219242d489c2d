"""Non-explicit relations between adjacent sentences: whether there is one, and its sense."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from crfdisc.core.annotation import Annotation, Links
from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, Relation, RelationType, tidy
from crfdisc.core.senses import map_sense
from crfdisc.features.candidates import Pair
from crfdisc.stages.classifier import NO, YES, Classifier, Labelled, Settings

EVERY_PAIR = {"coarse": False, "add_explicit": False, "balance": False}


@dataclass(frozen=True)
class PairFinder:
    classifier: Classifier
    threshold: float
    across_paragraphs: bool

    @classmethod
    def fit(
        cls, corpus: Sequence[Annotation], clusters: Mapping[str, str], settings: Settings
    ) -> PairFinder:
        """`corpus` must carry predicted links, if the features read them."""
        across = settings.options["across_paragraphs"]
        classifier = settings.learn(*cls.examples(corpus, clusters, across))
        return cls(classifier, settings.options["threshold"], across)

    @staticmethod
    def examples(
        corpus: Sequence[Annotation], clusters: Mapping[str, str], across: bool
    ) -> Labelled:
        groups, labels = [], []
        for gold in corpus:
            explicit = [(r.arg1.indices, r.arg2.indices) for _, r in gold.explicit()]
            related = {_sentences(r) for r in gold if r.type is not RelationType.EXPLICIT}
            adjacent = adjacent_pairs(gold.document, explicit, across)
            pairs = (pair for pair in adjacent if pair.arg2[0] not in gold.unreviewed)
            groups.append([replace(pair, clusters=clusters, links=gold.links) for pair in pairs])
            labels.append([YES if p.sentence_numbers in related else NO for p in groups[-1]])
        return groups, labels

    def predict(
        self,
        document: Document,
        explicit: Iterable[tuple[Indices, Indices]],
        clusters: Mapping[str, str],
        links: Links,
    ) -> list[tuple[Pair, float]]:
        """Return the related pairs with their probabilities."""
        found = adjacent_pairs(document, explicit, self.across_paragraphs)
        pairs = [replace(pair, clusters=clusters, links=links) for pair in found]
        scored = zip(pairs, self.classifier.chances(pairs, YES), strict=True)
        return [(pair, chance) for pair, chance in scored if chance > self.threshold]


@dataclass(frozen=True)
class PairSenseLabeller:
    classifier: Classifier

    @classmethod
    def fit(
        cls, corpus: Sequence[Annotation], clusters: Mapping[str, str], settings: Settings
    ) -> PairSenseLabeller:
        return cls(settings.learn(*cls.examples(corpus, clusters, settings.options)))

    @staticmethod
    def examples(
        corpus: Sequence[Annotation], clusters: Mapping[str, str], options: Mapping[str, Any]
    ) -> Labelled:
        by_sense = defaultdict(list)
        for gold in corpus:
            for relation in gold:
                first, second = _sentences(relation)
                sense = map_sense(relation.sense, "level1" if options["coarse"] else "model")
                usable = options["add_explicit"] or relation.type is not RelationType.EXPLICIT
                if usable and first < second and not (options["coarse"] and sense == "Hypophora"):
                    # Arguments leave out the connective, so an explicit pair reads as implicit.
                    spans = relation.arg1.indices, relation.arg2.indices
                    by_sense[sense].append(
                        Pair(gold.document, *spans, clusters=clusters, links=gold.links)
                    )
        groups = _balanced(by_sense) if options["balance"] else by_sense
        labels = [[sense] * len(pairs) for sense, pairs in groups.items()]
        return list(groups.values()), labels

    def predict(self, pairs: Sequence[Pair]) -> list[tuple[str, float]]:
        return self.classifier.best(pairs)


def adjacent_pairs(
    document: Document, explicit: Iterable[tuple[Indices, Indices]], across_paragraphs: bool
) -> Iterator[Pair]:
    """Yield the neighbouring sentences that no explicit relation joins."""
    numbers = document.sentence_numbers
    joined = {(numbers[arg1[-1]], numbers[arg2[0]]) for arg1, arg2 in explicit}
    arguments = [tidy(document, sentence.indices) for sentence in document.sentences]
    for second, (arg1, arg2) in enumerate(pairwise(arguments), 1):
        reachable = across_paragraphs or not document.sentences[second].opens_paragraph
        if arg1 and arg2 and reachable and (second - 1, second) not in joined:
            yield Pair(document, arg1, arg2)


def _sentences(relation: Relation) -> tuple[int, int]:
    numbers = relation.arg1.document.sentence_numbers
    return numbers[relation.arg1.indices[-1]], numbers[relation.arg2.indices[0]]


def _balanced(by_sense: Mapping[str, list[Pair]]) -> dict[str, list[Pair]]:
    """Resample each sense to the mean size, repeating the pairs of rare ones."""
    generator, total = random.Random(0), sum(map(len, by_sense.values()))
    resampled = {}
    for sense, pairs in by_sense.items():
        copies, rest = divmod(total // len(by_sense), len(pairs))
        resampled[sense] = pairs * copies + generator.sample(pairs, rest)
    return resampled
