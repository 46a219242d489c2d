"""A stage's features with their learner, and the settings that train the two."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from crfdisc.core.errors import CrfdiscError
from crfdisc.features.candidates import Arguments
from crfdisc.features.catalogue import FeatureSet
from crfdisc.learners import linear, tree
from crfdisc.learners.chain import Chain
from crfdisc.learners.crf import chain_of
from crfdisc.learners.methods import CLASSIFIERS, METHODS
from crfdisc.learners.rows import Floats, Learner, Row
from crfdisc.learners.threads import one_thread

YES, NO = "yes", "no"
MODEL_LABELLED_WEIGHT = 0.2
"""Against 1 for gold. A model's labels lean to the common classes, and would drown the gold."""
_BATCH = 256


class NoExamples(CrfdiscError):
    """The corpus holds nothing for a stage to learn from."""


@dataclass(frozen=True)
class Classifier:
    """Gives candidates their probabilities."""

    features: FeatureSet
    learner: Learner

    @cached_property
    def _needed(self) -> FeatureSet:
        """A pruned tree tests few of its features, and the rest need not be computed."""
        if not isinstance(self.learner, tree.DecisionTree) or self.learner.one_hot:
            return self.features
        tested = {fork.feature for fork in self.learner.forks}
        return replace(self.features, names=tuple(x for x in self.features.names if x in tested))

    def rows(self, candidates: Sequence[Any]) -> list[Row]:
        return list(map(self._needed.row, candidates))

    def probabilities(self, candidates: Sequence[Any]) -> Floats:
        """Return a row for each candidate. Batches bound the memory of a long document."""
        starts = range(0, len(candidates), _BATCH)
        parts = [self.learner.predict_proba(self.rows(candidates[n : n + _BATCH])) for n in starts]
        return np.concatenate(parts) if parts else np.empty((0, len(self.learner.classes)))

    def chances(self, candidates: Sequence[Any], label: str) -> list[float]:
        if label not in self.learner.classes:
            return [0.0] * len(candidates)
        return list(self.probabilities(candidates)[:, self.learner.classes.index(label)].tolist())

    def best(self, candidates: Sequence[Any]) -> list[tuple[str, float]]:
        """Give each candidate its likeliest label, with that label's probability."""
        rows = self.probabilities(candidates)
        return [(self.learner.classes[row.argmax()], float(row.max())) for row in rows]

    def chain(self, sequence: Sequence[Any]) -> Chain:
        return chain_of(self.learner, self.rows(sequence))

    def widened(self, rivals: list[Arguments]) -> list[Arguments]:
        """Let a classifier that ranks proposals add its own."""
        return rivals

    def explain(self, candidate: Any, label: str) -> str:
        return self.learner.explain(self.features.row(candidate), label)


Labelled = tuple[Sequence[Sequence[Any]], Sequence[Sequence[str]]]
"""Groups of candidates, and their labels."""


class Examples(NamedTuple):
    """Feature rows and labels in groups: the CRF's sequences, or a ranker's rivals."""

    rows: Sequence[Sequence[Row]]
    labels: Sequence[Sequence[str]]
    importance: Sequence[float] | None = None


@dataclass(frozen=True)
class Settings:
    """One section of a recipe.

    `options` holds the stage's own keys and `learner` those of its method. `observer`
    sees the examples that the stage learns from, so that a study can reuse them.
    `model_labelled` names the documents whose examples count for less, where a method allows.
    """

    method: str
    features: FeatureSet
    options: Mapping[str, Any] = field(default_factory=dict)
    learner: Mapping[str, Any] = field(default_factory=dict)
    observer: Callable[[Examples], None] | None = None
    model_labelled: Collection[str] = ()

    def examples(
        self, groups: Sequence[Sequence[Any]], labels: Sequence[Sequence[str]]
    ) -> Examples:
        return Examples([list(map(self.features.row, group)) for group in groups], labels)

    def learn(self, groups: Sequence[Sequence[Any]], labels: Sequence[Sequence[str]]) -> Classifier:
        examples = self.examples(groups, labels)
        if self.model_labelled:
            taught = (x.document.id in self.model_labelled for group in groups for x in group)
            examples = examples._replace(
                importance=[MODEL_LABELLED_WEIGHT if x else 1 for x in taught]
            )
        if self.observer:
            self.observer(examples)
        return self.fit(examples)

    def fit(self, examples: Examples) -> Classifier:
        with one_thread():
            return Classifier(self.features, self._learner(examples))

    def _learner(self, examples: Examples) -> Learner:
        rows = [row for group in examples.rows for row in group]
        labels = [label for group in examples.labels for label in group]
        if not rows:
            raise NoExamples
        if self.method == "ranker":
            return linear.fit_ranker(*examples, **self.learner)
        if self.method not in CLASSIFIERS:
            return METHODS[self.method](examples.rows, examples.labels, **self.learner)
        if len(set(labels)) == 1 or not self.features.names:
            return tree.fit_prior(labels)
        if self.method == "logistic":
            return linear.fit_logistic(rows, labels, examples.importance, **self.learner)
        return METHODS[self.method](rows, labels, **self.learner)
