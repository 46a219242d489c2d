"""The argument segmenter: a CRF labels the constituents along the connective-to-root path."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, tidy
from crfdisc.features.candidates import Arguments, Connective, Constituent
from crfdisc.learners.chain import Chain
from crfdisc.stages.classifier import Classifier, Settings
from crfdisc.stages.gold import GoldArguments

ARG1, ARG2, NON = "Arg1", "Arg2", "NON"
LEAST_PROBABILITY = 0.015  # for any proposal but the best
FARTHEST = 8  # sentences back


@dataclass(frozen=True)
class Segmenter:
    classifier: Classifier

    @classmethod
    def fit(cls, cases: Sequence[GoldArguments], settings: Settings) -> Segmenter:
        usable = [case for case in cases if case.connective.nodes]
        groups = [constituents(case.connective) for case in usable]
        return cls(settings.learn(groups, list(map(gold_labels, usable))))

    def predict(self, connective: Connective, count: int = 1) -> list[Arguments]:
        """Propose up to `count` pairs of arguments, best first, each with an Arg2."""
        if not connective.nodes:
            return []
        return self.decode(connective, self.classifier.chain(constituents(connective)), count)

    def decode(self, connective: Connective, chain: Chain, count: int) -> list[Arguments]:
        classes = self.classifier.learner.classes
        if ARG2 not in classes:
            return []
        proposals: list[Arguments] = []
        labellings = chain.labellings(classes.index(ARG2))
        for numbers, log_p in islice(labellings, count):
            if proposals and math.exp(log_p) < LEAST_PROBABILITY:
                break
            labels = [classes[number] for number in numbers]
            arg1, arg2 = arguments_of(connective, [x.indices for x in connective.nodes], labels)
            if arg1 and arg2:
                scored = math.exp(log_p), labels, len(proposals)
                proposals.append(Arguments(connective.document, arg1, arg2, connective, *scored))
            elif not proposals:  # Arg1 belongs before the start of the document
                break
        return proposals


def constituents(connective: Connective) -> list[Constituent]:
    return [Constituent(connective, number) for number in range(len(connective.nodes))]


def gold_labels(case: GoldArguments) -> list[str]:
    return labels_of(case.connective, case.arg1, case.arg2)


def labels_of(connective: Connective, arg1: Indices, arg2: Indices) -> list[str]:
    """Give each constituent the label that most of its words have."""
    owners = dict.fromkeys(arg1, ARG1) | dict.fromkeys(arg2, ARG2)
    is_word = connective.document.is_word
    votes = (
        [owners.get(index, NON) for index in node.indices if is_word[index]]
        for node in connective.nodes
    )
    return [max((ARG2, ARG1, NON), key=words.count) for words in votes]


def arguments_of(
    connective: Connective, items: Sequence[Sequence[int]], labels: Sequence[str]
) -> tuple[Indices, Indices]:
    """Join the tokens of equal labels. Without an Arg1 here, it is the previous sentence."""
    document, labelled = connective.document, list(zip(items, labels, strict=True))
    arg1, arg2 = (
        tidy(document, [n for item, x in labelled if x == role for n in item], connective.indices)
        for role in (ARG1, ARG2)
    )
    return arg1 or next(earlier_sentences(document, connective.start), ()), arg2


def earlier_sentences(document: Document, index: int) -> Iterator[Indices]:
    """Yield the sentences before a token's own as arguments, nearest first."""
    number = document.sentence_numbers[index]
    earlier = reversed(document.sentences[max(0, number - FARTHEST) : number])
    return filter(None, (tidy(document, sentence.indices) for sentence in earlier))
