"""The sense of an explicit relation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.core.annotation import Annotation
from crfdisc.features.candidates import Arguments
from crfdisc.stages.classifier import Classifier, Labelled, Settings
from crfdisc.stages.gold import gold_connectives


@dataclass(frozen=True)
class SenseLabeller:
    classifier: Classifier

    @classmethod
    def fit(cls, corpus: Sequence[Annotation], settings: Settings) -> SenseLabeller:
        return cls(settings.learn(*cls.examples(corpus)))

    @staticmethod
    def examples(corpus: Sequence[Annotation]) -> Labelled:
        candidates, labels = [], []
        for gold in corpus:
            for connective, relation in gold_connectives(gold):
                arg1, arg2 = relation.arg1.indices, relation.arg2.indices
                candidates.append(Arguments(gold.document, arg1, arg2, connective))
                labels.append(relation.sense)
        return [candidates], [labels]

    def predict(self, arguments: Sequence[Arguments]) -> list[tuple[str, float]]:
        return self.classifier.best(arguments)
