"""A stage's trained classifier with a regularised correction on top. No data means no change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crfdisc.features.candidates import Arguments
from crfdisc.features.catalogue import FeatureSet
from crfdisc.learners.chain import Chain
from crfdisc.learners.linear import BEST, Linear, fit_logistic_on, fit_ranker_on
from crfdisc.learners.rows import Floats, Row
from crfdisc.stages.classifier import NO, Classifier, Labelled

_LEAST = 1e-3  # so that a few examples can overturn any certainty
_BASE_LABEL = "base label"


@dataclass(frozen=True)
class Corrected(Classifier):
    """Its own features and learner give scores that are added to the base's log-probabilities.

    With `renames`, the classes are other names, and the base's answer is only a feature.
    """

    learner: Linear
    base: Classifier
    renames: bool = False

    @classmethod
    def fit(
        cls,
        base: Classifier,
        features: FeatureSet,
        examples: Labelled,
        c: float,
        *,
        ranks: bool = False,
    ) -> Classifier:
        """With `ranks`, each group holds rivals. A group belongs to one document."""
        groups, labels = ([x for x in side if x] for side in examples)
        flat = [label for own in labels for label in own]
        if not flat:
            return base
        renames = has_other_names(base, examples) and not ranks
        classes = [BEST] if ranks else sorted({*flat, *(() if renames else base.learner.classes)})
        inputs = [_inputs(base, features, classes, group, renames) for group in groups]
        offsets, rows = np.concatenate([x for x, _ in inputs]), [x for _, x in inputs]
        if ranks:
            return cls(features, fit_ranker_on(offsets[:, 0], rows, labels, c, min_count=1), base)
        learner = fit_logistic_on(offsets, [row for own in rows for row in own], flat, classes, c)
        return cls(features, learner, base, renames)

    def probabilities(self, candidates: Sequence[Any]) -> Floats:
        if not candidates:
            return super().probabilities(candidates)
        offsets, rows = _inputs(
            self.base, self.features, self.learner.classes, candidates, self.renames
        )
        return self.learner.normalised(offsets + self.learner.scores(rows))

    def chain(self, sequence: Sequence[Any]) -> Chain:
        states, transitions = self.base.chain(sequence)
        return Chain((self.learner.scores(self.rows(sequence)) + states).tolist(), transitions)

    def widened(self, rivals: list[Arguments]) -> list[Arguments]:
        return self.base.widened(rivals)

    def explain(self, candidate: Any, label: str) -> str:
        known = label in self.base.learner.classes and not self.renames
        before = f"{self.base.explain(candidate, label)}; " if known else ""
        return f"{before}adapted: {super().explain(candidate, label)}"


def has_other_names(base: Classifier, examples: Labelled) -> bool:
    """Say whether most labels, "no" aside, are unknown to the base."""
    known = [x in base.learner.classes for labels in examples[1] for x in labels if x != NO]
    return 2 * sum(known) < len(known) and len(base.learner.classes) > 1


def _inputs(
    base: Classifier,
    features: FeatureSet,
    classes: Sequence[str],
    candidates: Sequence[Any],
    renames: bool,
) -> tuple[Floats, list[Row]]:
    """Return the base's log-probability of each class, and the correction's rows."""
    chances, rows = base.probabilities(candidates), list(map(features.row, candidates))
    columns = {} if renames else dict(zip(base.learner.classes, chances.T, strict=True))
    absent = np.zeros(len(candidates))
    if renames or set(classes) - columns.keys():
        for row, own in zip(rows, chances, strict=True):
            row[_BASE_LABEL] = base.learner.classes[own.argmax()]
    offsets: Floats = np.log([columns.get(label, absent) + _LEAST for label in classes]).T
    return offsets, list(rows)
