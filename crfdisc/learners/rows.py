"""What learners read: rows of named feature values, and their numeric encoding."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Value = str | float | list[str] | Floats
Row = Mapping[str, Value]


class Learner(Protocol):
    """A fitted model that numpy or CRFsuite can apply."""

    @property
    def classes(self) -> Sequence[str]: ...

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        """Give each row a probability for each class."""

    def explain(self, row: Row, label: str) -> str:
        """Say in one line what speaks for `label`."""

    def describe(self, limit: int) -> list[str]:
        """List the strongest weights or the widest rules."""


def entries(row: Row) -> Iterator[tuple[str, float]]:
    """Yield a row's sparse columns: strings are indicators, and numbers are weights."""
    for name, value in row.items():
        if isinstance(value, str):
            yield f"{name}:{value}", 1.0
        elif isinstance(value, list):
            for item in value:
                yield f"{name}:{item}", 1.0
        elif not isinstance(value, np.ndarray):
            yield name, float(value)


def category(value: Value) -> str:
    """Write a value as one string."""
    return " ".join(value) if isinstance(value, list) else str(value)


def softmax(scores: Floats) -> Floats:
    exponents = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = exponents / exponents.sum(axis=-1, keepdims=True)
    return probabilities


def strongest(weights: Mapping[str, float], limit: int) -> list[str]:
    ranked = sorted(weights.items(), key=lambda item: -item[1])[:limit]
    return [f"{name} {weight:+.2f}" for name, weight in ranked]


@dataclass
class _ValueColumns(dict[str | None, int]):
    """One feature's column numbers by value, with 0 for no column. A number's value is None.

    Each is searched for when first met, since indexing every column would delay the first result.
    """

    name: str
    columns: Sequence[str]

    def __missing__(self, value: str | None) -> int:
        column = self.name if value is None else f"{self.name}:{value}"
        number = bisect_left(self.columns, column, 1)
        if number == len(self.columns) or self.columns[number] != column:
            return 0  # not kept, or memory would grow with the text's vocabulary
        return self.setdefault(value, number)


@dataclass(frozen=True)
class Encoding:
    """Numbers the sparse columns seen in training: the bias, then the rest in sorted order.

    Vector features follow them.
    """

    columns: Sequence[str]
    vectors: list[str]

    def __post_init__(self) -> None:
        # The garbage collector passes over a tuple of strings, but would walk a list each time.
        object.__setattr__(self, "columns", tuple(self.columns))

    @classmethod
    def fit(cls, rows: Sequence[Row], min_count: int) -> Encoding:
        counts = Counter(column for row in rows for column, _ in entries(row))
        kept = sorted(column for column, count in counts.items() if count >= min_count)
        vectors = [name for name, value in rows[0].items() if isinstance(value, np.ndarray)]
        return cls(["bias", *kept], vectors)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {column: number for number, column in enumerate(self.columns)}

    @cached_property
    def _met(self) -> dict[str, _ValueColumns]:
        return {}

    def sparse(self, rows: Sequence[Row]) -> tuple[Floats, NDArray[np.int32], NDArray[np.int32]]:
        """Return values, column numbers and row starts. Each row opens with the bias column."""
        met, columns, starts, weights = self._met, list[int](), [0], {}
        for row in rows:
            columns.append(0)
            for name, value in row.items():
                if name not in met:
                    met[name] = _ValueColumns(name, self.columns)
                if isinstance(value, str):
                    if number := met[name][value]:
                        columns.append(number)
                elif isinstance(value, list):
                    columns += filter(None, map(met[name].__getitem__, value))
                elif not isinstance(value, np.ndarray) and (number := met[name][None]):
                    weights[len(columns)] = value
                    columns.append(number)
            starts.append(len(columns))
        values = np.ones(len(columns), np.float32)
        values[list(weights)] = list(weights.values())
        return values, np.array(columns, np.int32), np.array(starts, np.int32)

    def dense(self, rows: Sequence[Row]) -> Floats:
        blocks = [np.array([row[name] for row in rows], np.float32) for name in self.vectors]
        return np.hstack([np.empty((len(rows), 0), np.float32), *blocks])

    def multiply(self, rows: Sequence[Row], weights: Floats) -> Floats:
        """Compute `matrix(rows) @ weights` without importing scipy."""
        values, columns, starts = self.sparse(rows)
        product: Floats = np.add.reduceat(weights[columns] * values[:, None], starts[:-1])
        if self.vectors:
            # Not `@`: BLAS would wake its threads, which then spin on the other cores.
            product += np.einsum("ij,jk->ik", self.dense(rows), weights[len(self.columns) :])
        return product

    def matrix(self, rows: Sequence[Row]) -> Any:
        """Return a scipy CSR matrix."""
        from scipy import sparse

        matrix = sparse.csr_matrix(self.sparse(rows), shape=(len(rows), len(self.columns)))
        if self.vectors:
            matrix = sparse.hstack([matrix, sparse.csr_matrix(self.dense(rows))], format="csr")
        matrix.sum_duplicates()
        return matrix
