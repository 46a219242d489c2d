"""The sense of an explicit relation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.core.annotation import Annotation
from crfdisc.core.tree import label_of
from crfdisc.features.candidates import Arguments, Connective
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
        """Give each its likeliest sense, and the chance of that."""
        found = zip(arguments, self.classifier.best(arguments), strict=True)
        return [(sense, 0.0 if _cites(x.connective) else chance) for x, (sense, chance) in found]


def _cites(connective: Connective) -> bool:
    """Spot "as shown below" or "as promised", for which the scheme has no sense.

    GDTB mostly calls them causes, so a model's sureness about them means nothing.
    """
    if connective.text != "as" or connective.tag(connective.end) != "VBN":
        return False
    phrase = connective.document.leaves[connective.end].parent
    return label_of(phrase) != "NP"  # unlike "as dried fruit keeps well"
