"""A light discourse dependency parser: each sentence picks a nearby head and a label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.core.annotation import Annotation, Links
from crfdisc.core.document import Document
from crfdisc.features.candidates import Pair
from crfdisc.learners.linear import BEST
from crfdisc.stages.classifier import NO, Classifier, Settings

REACH = (-1, -2, -3, -4, -5, 1, 2)


@dataclass(frozen=True)
class LinkParser:
    classifier: Classifier
    labeller: Classifier

    @classmethod
    def fit(cls, corpus: Sequence[Annotation], settings: Settings) -> LinkParser:
        groups, verdicts, linked, labels = [], [], [], []
        for gold in corpus:
            for number, (head, label) in gold.links.items():
                rivals = _rivals(gold.document, number)
                if head in rivals:
                    groups.append(list(rivals.values()))
                    verdicts.append([BEST if rival == head else NO for rival in rivals])
                    linked.append(rivals[head])
                    labels.append(label)
        labelling = Settings("logistic", settings.features, learner={"c": 0.1})
        return cls(settings.learn(groups, verdicts), labelling.learn([linked], [labels]))

    def predict(self, document: Document) -> Links:
        chosen: dict[int, Pair] = {}
        for number in range(len(document.sentences)):
            if rivals := list(_rivals(document, number).values()):
                chances = self.classifier.chances(rivals, BEST)
                chosen[number] = rivals[chances.index(max(chances))]
        labels = self.labeller.best(list(chosen.values()))
        return {
            number: (pair.sentence_numbers[0], label)
            for (number, pair), (label, _) in zip(chosen.items(), labels, strict=True)
        }


def _rivals(document: Document, number: int) -> dict[int, Pair]:
    """Pair each possible head, as Arg1, with the sentence."""
    sentences = document.sentences
    heads = [number + step for step in REACH if 0 <= number + step < len(sentences)]
    own = tuple(sentences[number].indices)
    return {head: Pair(document, tuple(sentences[head].indices), own) for head in heads}
