"""Decision trees as plain data, whichever algorithm grew them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from crfdisc.learners.rows import Encoding, Floats, Row, category, entries


@dataclass(frozen=True)
class Fork:
    """A tree node with the class counts that reached it. A leaf has no branches.

    With a threshold, the branches are '<=' and '>'. Otherwise there is one for each value.
    """

    counts: list[float]
    feature: str = ""
    threshold: float | None = None
    branches: dict[str, int] = field(default_factory=dict)

    def condition(self, branch: str) -> str:
        if self.threshold is None:
            return f"{self.feature} = {branch}"
        return f"{self.feature} {branch} {self.threshold:g}"


@dataclass(frozen=True)
class DecisionTree:
    """Forks in a flat list with the root first. A `one_hot` tree tests indicator columns."""

    classes: list[str]
    forks: list[Fork]
    one_hot: bool = False

    def _descend(self, row: Row, number: int = 0) -> Iterator[tuple[Fork, str | None]]:
        """Yield each fork on the row's way with the branch taken, and None at the last."""
        values: Row = defaultdict(float, entries(row)) if self.one_hot else row
        fork = self.forks[number]
        while fork.branches and (value := values[fork.feature]) is not None:
            if fork.threshold is None:
                branch = category(value)
            else:
                branch = "<=" if value <= fork.threshold else ">"  # type: ignore[operator]
            if branch not in fork.branches:  # an unseen value: this fork's counts decide
                break
            yield fork, branch
            fork = self.forks[fork.branches[branch]]
        yield fork, None

    def _counts(self, row: Row, number: int = 0) -> list[float]:
        """Find the class counts that decide a row. A missing value mixes those of each branch."""
        *_, (fork, _) = self._descend(row, number)
        if not fork.branches or row[fork.feature] is not None:
            return fork.counts
        below = np.array([self._counts(row, child) for child in fork.branches.values()])
        sizes = np.array([sum(self.forks[child].counts) for child in fork.branches.values()])
        return list(sizes @ (below / below.sum(axis=1, keepdims=True).clip(1e-9)))

    def _distribution(self, row: Row) -> list[float]:
        """One imaginary case, spread evenly, keeps a small pure leaf from claiming certainty.

        It is added after the mixing, where it cannot change the likeliest class.
        """
        counts = self._counts(row)
        total = sum(counts)
        return [(count + 1 / len(self.classes)) / (total + 1) for count in counts]

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        if len(self.forks) == 1:
            return np.tile(self._distribution({}), (len(rows), 1))
        return np.array([self._distribution(row) for row in rows])

    def _rule(self, conditions: list[str], fork: Fork) -> str:
        label = self.classes[int(np.argmax(fork.counts))]
        share = f"{max(fork.counts):.4g}/{sum(fork.counts):.4g}"
        return f"if {' and '.join(conditions) or 'anything'} then {label} ({share})"

    def explain(self, row: Row, label: str) -> str:
        steps = list(self._descend(row))
        conditions = [fork.condition(branch) for fork, branch in steps if branch is not None]
        return self._rule(conditions, steps[-1][0])

    def describe(self, limit: int) -> list[str]:
        leaves: list[tuple[list[str], Fork]] = []
        pending: list[tuple[list[str], Fork]] = [([], self.forks[0])]
        while pending:
            conditions, fork = pending.pop()
            if not fork.branches:
                leaves.append((conditions, fork))
            for branch, number in fork.branches.items():
                pending.append(([*conditions, fork.condition(branch)], self.forks[number]))
        leaves.sort(key=lambda leaf: -sum(leaf[1].counts))
        return [self._rule(*leaf) for leaf in leaves[:limit]]


def fit_cart(
    rows: Sequence[Row], labels: Sequence[str], *, min_cases: int = 2, min_count: int = 2
) -> DecisionTree:
    """Grow scikit-learn's binary tree on indicator columns."""
    from sklearn.tree import DecisionTreeClassifier

    encoding = Encoding.fit(rows, min_count)
    cart = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=min_cases, random_state=0)
    tree = cart.fit(encoding.matrix(rows), labels).tree_
    counts = (tree.value[:, 0] * tree.n_node_samples[:, None]).round().tolist()
    sides = zip(tree.children_left.tolist(), tree.children_right.tolist(), strict=True)
    forks = [
        Fork(counts[n], encoding.columns[tree.feature[n]], tree.threshold[n], {"<=": a, ">": b})
        if a > 0
        else Fork(counts[n])
        for n, (a, b) in enumerate(sides)
    ]
    return DecisionTree(cart.classes_.tolist(), forks, one_hot=True)


def fit_majority(rows: Sequence[Row], labels: Sequence[str]) -> DecisionTree:
    """Give each value of the first feature its commonest label: a tree with one fork."""
    classes, feature = sorted(set(labels)), next(iter(rows[0]))
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, label in zip(rows, labels, strict=True):
        tallies[category(row[feature])][label] += 1
    branches = {value: number for number, value in enumerate(tallies, 1)}
    root = Fork([labels.count(label) for label in classes], feature, None, branches)
    leaves = [Fork([tally[label] for label in classes]) for tally in tallies.values()]
    return DecisionTree(classes, [root, *leaves])


def fit_prior(labels: Sequence[str]) -> DecisionTree:
    """Ignore the features: a tree with one leaf."""
    classes = sorted(set(labels))
    return DecisionTree(classes, [Fork([labels.count(label) for label in classes])])
