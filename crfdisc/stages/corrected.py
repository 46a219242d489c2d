"""A stage's trained classifier with a regularised correction on top. No data means no change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from crfdisc.features.candidates import Arguments
from crfdisc.features.catalogue import FeatureSet
from crfdisc.learners.chain import Chain
from crfdisc.learners.linear import BEST, Linear, fit_logistic_on, fit_ranker_on
from crfdisc.learners.rows import Floats, Row
from crfdisc.stages.classifier import NO, Classifier, Labelled

_LEAST = 1e-3  # so that a few examples can overturn any certainty
_BASE_LABEL = "base label"
_FOLDS = 3
_LOOSENINGS = (1, 4, 16, 64, 256)


class _Lesson(NamedTuple):
    document: str
    offsets: Floats
    rows: list[Row]
    labels: Sequence[str]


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
        new_connectives: Iterable[str] = (),
    ) -> Classifier:
        """`c` is the least freedom that the weights get. With `ranks`, each group holds rivals.

        A group belongs to one document.
        """
        groups, labels = list(filter(None, examples[0])), list(filter(None, examples[1]))
        seen = {label for own in labels for label in own}
        if not seen:
            return base
        renames = _has_other_names(base, examples) and not ranks
        classes = [BEST] if ranks else sorted({*seen, *(() if renames else base.learner.classes)})
        lessons = [
            _Lesson(group[0].document.id, *_inputs(base, features, classes, group, renames), own)
            for group, own in zip(groups, labels, strict=True)
        ]
        novel = {f"connective:{x}" for x in new_connectives} | (seen - {*base.learner.classes})
        fit = partial(_fit, classes=classes, novel=novel)
        return cls(features, fit(lessons, _freedom(lessons, fit, c)), base, renames)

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


def _fit(lessons: Sequence[_Lesson], c: float, *, classes: list[str], novel: set[str]) -> Linear:
    _, offsets, rows, labels = zip(*lessons, strict=True)
    if classes == [BEST]:
        return fit_ranker_on(np.concatenate(offsets)[:, 0], rows, labels, c, min_count=1)
    flat = np.concatenate(offsets), [*chain(*rows)], [*chain(*labels)]
    return fit_logistic_on(*flat, classes, c, novel)


def _freedom(
    lessons: Sequence[_Lesson], fit: Callable[[Sequence[_Lesson], float], Linear], least: float
) -> float:
    """Loosen the weights while what they learn in some documents carries over to the others.

    One document cannot tell its own quirks from its field's conventions.
    """
    documents = list(dict.fromkeys(lesson.document for lesson in lessons))
    if len(documents) < 2:
        return least
    folds = [set(documents[n::_FOLDS]) for n in range(min(_FOLDS, len(documents)))]

    def held_out_loss(c: float) -> float:
        loss = 0.0
        for fold in folds:
            learner = fit([x for x in lessons if x.document not in fold], c)
            loss += sum(_loss(learner, x) for x in lessons if x.document in fold)
        return loss

    trials = pairwise((least * times, held_out_loss(least * times)) for times in _LOOSENINGS)
    turns = (c for (c, loss), (_, next_loss) in trials if next_loss >= loss)
    return next(turns, least * _LOOSENINGS[-1])


def _loss(learner: Linear, lesson: _Lesson) -> float:
    chances = learner.normalised(lesson.offsets + learner.scores(lesson.rows))
    right = chances * (np.array(lesson.labels)[:, None] == np.array(learner.classes))
    return float(-np.log(right.sum(axis=0 if learner.classes == [BEST] else 1) + 1e-9).sum())


def _has_other_names(base: Classifier, examples: Labelled) -> bool:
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
