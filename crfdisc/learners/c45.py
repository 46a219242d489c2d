"""C4.5 (Quinlan 1993) as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, xlogy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from crfdisc.learners.rows import Floats, category
from crfdisc.learners.tree import DecisionTree, Fork

_TOLERANCE = 0.1  # estimated errors that pruning may add


class C45Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A tree with multiway splits chosen by gain ratio, and error-based pruning.

    `X` holds mappings from names to values, or is a table. A column of numbers splits in
    two at a threshold, any other column has a branch for each value, and None or NaN is missing.

    Args:
        min_cases: A test needs two branches with at least this many cases each.
        confidence: The level of the error estimate; lower prunes more, and None prunes nothing.
        many_values: An attribute with this many values for each case, such as a word, has an
            inflated gain, so it does not count towards the average that a test must reach.

    >>> weather = [{"sky": "blue"}] * 3 + [{"sky": "grey"}] * 4
    >>> print(C45Classifier().fit(weather, ["dry"] * 3 + ["wet"] * 4).rules())
    if sky = grey then wet (4/4)
    if sky = blue then dry (3/3)
    """

    def __init__(
        self, *, min_cases: int = 2, confidence: float | None = 0.25, many_values: float = 0.3
    ) -> None:
        self.min_cases = min_cases
        self.confidence = confidence
        self.many_values = many_values

    def fit(self, X: Any, y: Any) -> C45Classifier:
        rows = _as_rows(X)
        check_consistent_length(rows, y)
        if not rows:
            raise ValueError("C4.5 needs at least one training case")
        self.classes_, labels = np.unique(y, return_inverse=True)
        attributes = [_attribute(name, [row[name] for row in rows]) for name in rows[0]]
        grower = _Grower(attributes, labels, self.min_cases, self.confidence, self.many_values)
        cases = _Cases(np.arange(len(rows)), np.ones(len(rows)))
        root = grower.grow(cases)
        if self.confidence is not None:
            grower.prune(root, cases)
        self.tree_ = DecisionTree([str(label) for label in self.classes_], _flatten(root))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.tree_.predict_proba(_as_rows(X))

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def rules(self) -> str:
        """Write one rule for each leaf, widest first."""
        check_is_fitted(self)
        return "\n".join(self.tree_.describe(len(self.tree_.forks)))


def _as_rows(table: Any) -> list[dict[str, Any]]:
    if hasattr(table, "columns"):
        table = table.to_dict("records")
    named = (
        row.items() if isinstance(row, Mapping) else ((f"x{n}", x) for n, x in enumerate(row))
        for row in table
    )
    return [{name: x if x == x else None for name, x in row} for row in named]  # NaN != NaN


class _Attribute(NamedTuple):
    """A column as codes into its sorted values, with -1 where it is missing."""

    name: str
    numeric: bool
    values: list[Any]
    codes: NDArray[np.int64]


class _Cases(NamedTuple):
    numbers: NDArray[np.int64]
    weights: Floats


class _Test(NamedTuple):
    attribute: _Attribute
    cut: int | None  # the highest code of a numeric test's lower branch
    gain: float
    ratio: float


@dataclass
class _Node:
    counts: Floats
    test: _Test | None = None
    children: dict[int, _Node] = field(default_factory=dict)


def _attribute(name: str, column: list[Any]) -> _Attribute:
    numeric = all(isinstance(value, Real) for value in column if value is not None)
    column = [x if x is None else float(x) if numeric else category(x) for x in column]
    values = sorted(set(column) - {None})
    code = {value: number for number, value in enumerate(values)}
    return _Attribute(name, numeric, values, np.array([code.get(value, -1) for value in column]))


def _information(counts: Floats) -> Any:
    """Total entropy in bits of counts along the last axis."""
    total = counts.sum(axis=-1)
    return (xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)) / np.log(2)


@lru_cache(maxsize=100_000)
def estimated_errors(cases: float, errors: float, confidence: float) -> float:
    """Scale the upper binomial limit of the error rate by the number of cases."""
    return cases * float(betaincinv(errors + 1, cases - errors, 1 - confidence))


@dataclass
class _Grower:
    attributes: list[_Attribute]
    labels: NDArray[np.int64]
    min_cases: int
    confidence: float | None
    many_values: float

    def __post_init__(self) -> None:
        self.classes = int(self.labels.max()) + 1

    def counts(self, cases: _Cases) -> Floats:
        return np.asarray(np.bincount(self.labels[cases.numbers], cases.weights, self.classes))

    def grow(self, cases: _Cases) -> _Node:
        node = _Node(self.counts(cases))
        if node.counts.sum() >= 2 * self.min_cases and np.count_nonzero(node.counts) > 1:
            node.test = self.choose(cases)
        if node.test:
            node.children = {key: self.grow(part) for key, part in self.split(node.test, cases)}
        return node

    def choose(self, cases: _Cases) -> _Test | None:
        """Take the best gain ratio among the tests with at least average gain."""
        tests = [test for attribute in self.attributes if (test := self.test(attribute, cases))]
        limit = self.many_values * len(self.labels)
        usual = [t for t in tests if t.attribute.numeric or len(t.attribute.values) < limit]
        gains = [test.gain for test in usual or tests]
        eligible = (t for t in tests if t.gain >= max(sum(gains) / len(gains) - 1e-3, 1e-9))
        return max(eligible, key=lambda test: test.ratio, default=None)

    def test(self, attribute: _Attribute, cases: _Cases) -> _Test | None:
        codes = attribute.codes[cases.numbers]
        known = codes >= 0
        present, positions = np.unique(codes[known], return_inverse=True)
        if len(present) < 2:
            return None
        cells = positions * self.classes + self.labels[cases.numbers[known]]
        table: Any = np.bincount(cells, cases.weights[known], len(present) * self.classes)
        table = table.reshape(-1, self.classes)
        cut, cost = None, 0.0
        if attribute.numeric:
            lower = table.cumsum(axis=0)[:-1]
            halves = np.stack([lower, (table.sum(axis=0) - lower).clip(0)], axis=1)
            # Each side of a threshold needs a tenth of a class's mean size, up to 25 cases.
            least = max(self.min_cases, min(25, 0.1 * table.sum() / self.classes))
            allowed = np.flatnonzero(halves.sum(axis=2).min(axis=1) >= least)
            if not len(allowed):
                return None
            best = allowed[_information(halves[allowed]).sum(axis=1).argmin()]
            # Release 8 charges for the choice of threshold.
            table, cut, cost = halves[best], int(present[best]), np.log2(len(allowed))
        sizes, total = table.sum(axis=1), cases.weights.sum()
        if np.count_nonzero(sizes >= self.min_cases) < 2:
            return None
        saved = _information(table.sum(axis=0)) - _information(table).sum() - cost
        spread = _information(np.append(sizes, cases.weights[~known].sum()))
        return _Test(attribute, cut, saved / total, saved / spread) if saved > -1e-9 else None

    def split(self, test: _Test, cases: _Cases) -> Iterator[tuple[int, _Cases]]:
        """Send cases down their branches. One with a missing value is shared among them."""
        codes = test.attribute.codes[cases.numbers]
        known, missing = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        keys = codes[known] if test.cut is None else (codes[known] > test.cut).astype(np.int64)
        order = keys.argsort(kind="stable")
        present, starts = np.unique(keys[order], return_index=True)
        total = cases.weights[known].sum()
        for key, members in zip(present.tolist(), np.split(known[order], starts[1:]), strict=False):
            numbers, weights = cases.numbers[members], cases.weights[members]
            if len(missing):
                numbers = np.append(numbers, cases.numbers[missing])
                weights = np.append(weights, cases.weights[missing] * weights.sum() / total)
            yield key, _Cases(numbers, weights)

    def leaf_errors(self, counts: Floats) -> float:
        total = float(counts.sum())
        return estimated_errors(total, total - float(counts.max()), self.confidence)

    def errors(self, node: _Node | None, cases: _Cases) -> float:
        """Estimate a subtree's errors if it were given these cases."""
        if node is None or node.test is None:
            return self.leaf_errors(self.counts(cases))
        parts = self.split(node.test, cases)
        return sum(self.errors(node.children.get(key), part) for key, part in parts)

    def prune(self, node: _Node, cases: _Cases) -> float:
        """Let a subtree yield to a leaf or its largest branch, and return its estimated errors."""
        node.counts = self.counts(cases)
        as_leaf = self.leaf_errors(node.counts)
        if node.test is None:
            return as_leaf
        parts = dict(self.split(node.test, cases))
        node.children = {key: node.children.get(key) or _Node(node.counts) for key in parts}
        as_tree = sum(self.prune(node.children[key], part) for key, part in parts.items())
        largest = max(node.children.values(), key=lambda child: child.counts.sum())
        as_branch = self.errors(largest, cases)
        if as_leaf <= min(as_tree, as_branch) + _TOLERANCE:
            node.test, node.children = None, {}
            return as_leaf
        if as_branch <= as_tree + _TOLERANCE:
            node.test, node.children = largest.test, largest.children
            return self.prune(node, cases)
        return as_tree


def _flatten(root: _Node) -> list[Fork]:
    nodes, forks = [root], []
    for node in nodes:  # grows as children are numbered
        counts = node.counts.round(3).tolist()
        if node.test is None:
            forks.append(Fork(counts))
            continue
        attribute, cut = node.test.attribute, node.test.cut
        names = attribute.values if cut is None else ["<=", ">"]
        branches = {names[key]: len(nodes) + n for n, key in enumerate(node.children)}
        nodes += node.children.values()
        threshold = None if cut is None else attribute.values[cut]
        forks.append(Fork(counts, attribute.name, threshold, branches))
    return forks
