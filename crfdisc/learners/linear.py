"""Linear models: logistic regression, the linear SVM and a ranker."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from crfdisc.learners.rows import Encoding, Floats, Row, entries, softmax, strongest

BEST = "best"
_NOVEL_C = 3.0


@dataclass(frozen=True)
class Linear:
    """A softmax over classes. With two classes, one column of weights scores the second."""

    classes: list[str]
    encoding: Encoding
    weights: Floats

    @cached_property
    def _singles(self) -> Floats:
        """The weights are stored in half precision, at which numpy is slow."""
        return self.weights.astype(np.float32)

    def scores(self, rows: Sequence[Row]) -> Floats:
        scores = self.encoding.multiply(rows, self._singles)
        return np.hstack([0 * scores, scores]) if len(self.classes) == 2 else scores

    def normalised(self, scores: Floats) -> Floats:
        return softmax(scores)

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        return self.normalised(self.scores(rows))

    def _weights_for(self, label: str) -> Floats:
        number = self.classes.index(label)
        if len(self.classes) == 2:
            return self.weights[:, 0] if number else -self.weights[:, 0]
        return self.weights[:, number]

    def explain(self, row: Row, label: str) -> str:
        weights, numbers = self._weights_for(label), self.encoding.numbers
        parts = {name: weights[numbers[name]] * x for name, x in entries(row) if name in numbers}
        return ", ".join(strongest(parts, 3))

    def describe(self, limit: int) -> list[str]:
        each = max(1, limit // len(self.classes))
        return [
            f"{label}: {line}"
            for label in self.classes
            for line in strongest(
                dict(zip(self.encoding.columns, self._weights_for(label), strict=False)), each
            )
        ]


class Ranker(Linear):
    """A softmax over the rows of one call, which compete to be the best."""

    def normalised(self, scores: Floats) -> Floats:
        return softmax(scores.T).T


def fit_logistic(
    rows: Sequence[Row],
    labels: Sequence[str],
    importance: Sequence[float] | None = None,
    *,
    c: float = 1.0,
    min_count: int = 2,
) -> Linear:
    from sklearn.linear_model import LogisticRegression

    estimator = LogisticRegression(C=c, fit_intercept=False, max_iter=150)
    return _export(estimator, rows, labels, min_count, importance)


def fit_linear_svm(
    rows: Sequence[Row], labels: Sequence[str], *, c: float = 1.0, min_count: int = 2
) -> Linear:
    from sklearn.svm import LinearSVC

    return _export(LinearSVC(C=c, fit_intercept=False, random_state=0), rows, labels, min_count)


def _export(
    estimator: Any,
    rows: Sequence[Row],
    labels: Sequence[str],
    min_count: int,
    importance: Sequence[float] | None = None,
) -> Linear:
    encoding = Encoding.fit(rows, min_count)
    with warnings.catch_warnings(action="ignore"):  # the iteration cap is deliberate
        estimator.fit(encoding.matrix(rows), labels, sample_weight=importance)
    return Linear(estimator.classes_.tolist(), encoding, estimator.coef_.T.astype(np.float16))


def fit_ranker(
    groups: Sequence[Sequence[Row]],
    labels: Sequence[Sequence[str]],
    importance: Sequence[float] | None = None,
    *,
    c: float = 1.0,
    min_count: int = 2,
) -> Ranker:
    """Maximise the share of each group's probability that falls on its rows labelled `BEST`."""
    return fit_ranker_on(np.zeros(sum(map(len, groups))), groups, labels, c, min_count, importance)


def fit_ranker_on(
    offsets: Floats,
    groups: Sequence[Sequence[Row]],
    labels: Sequence[Sequence[str]],
    c: float,
    min_count: int,
    importance: Sequence[float] | None = None,
) -> Ranker:
    """Fit a ranker whose scores will be added to fixed `offsets`.

    Those and `importance` have a value for each row. The rows of a group are equally important.
    """
    from scipy.optimize import minimize

    rows = [row for group in groups for row in group]
    encoding = Encoding.fit(rows, min_count)
    matrix = encoding.matrix(rows)
    sizes = np.array([len(group) for group in groups])
    starts = np.cumsum(sizes) - sizes
    best = np.array([label == BEST for group in labels for label in group])
    counts = np.array(importance or np.ones(len(rows)))

    def normalise(scores: Floats) -> tuple[float, Floats]:
        peaks = np.maximum.reduceat(scores, starts)
        exponents = np.exp(scores - np.repeat(peaks, sizes))
        totals = np.add.reduceat(exponents, starts)
        logs = counts[starts] * (peaks + np.log(totals))
        return logs.sum(), counts * exponents / np.repeat(totals, sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = (matrix @ weights.astype(np.float32)).astype(np.float64) + offsets
        log_all, expected = normalise(scores)
        log_best, wanted = normalise(np.where(best, scores, -np.inf))
        gradient = matrix.T @ (expected - wanted).astype(np.float32) + weights / c
        return log_all - log_best + float(weights @ weights) / (2 * c), gradient

    start = np.zeros(matrix.shape[1])
    result = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return Ranker([BEST], encoding, result.x[:, None].astype(np.float16))


def fit_logistic_on(
    offsets: Floats,
    rows: Sequence[Row],
    labels: Sequence[str],
    classes: Sequence[str],
    c: float,
    novel: Collection[str] = (),
) -> Linear:
    """Fit a softmax whose scores will be added to fixed `offsets`, a column for each class.

    The offsets know nothing of the `novel` features and classes, so those weights get more freedom.
    """
    from scipy.optimize import minimize

    encoding = Encoding.fit(rows, min_count=1)
    matrix, wanted = encoding.matrix(rows), np.array(labels)[:, None] == np.array(classes)
    shape = matrix.shape[1], len(classes)
    freedom = np.full(shape, c)
    freedom[[n for name, n in encoding.numbers.items() if name in novel]] = max(c, _NOVEL_C)
    freedom[:, [name in novel for name in classes]] = max(c, _NOVEL_C)

    def loss(flat: Floats) -> tuple[float, Floats]:
        chances = softmax(matrix @ flat.reshape(shape) + offsets)
        pull = flat / freedom.ravel()
        gradient = (matrix.T @ (chances - wanted)).ravel() + pull
        return float(flat @ pull / 2 - np.log(chances[wanted] + 1e-30).sum()), gradient

    result = minimize(
        loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100}
    )
    weights = result.x.reshape(shape)
    weights = weights[:, 1:] - weights[:, :1] if len(classes) == 2 else weights
    return Linear(list(classes), encoding, weights.astype(np.float16))
