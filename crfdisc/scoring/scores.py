"""Scores that carry their counts and a signature of the settings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crfdisc.scoring.matching import MEASURES, Counts, Edge
from crfdisc.scoring.units import Item

SCOPES = ("all", "explicit", "non-explicit")


@dataclass(frozen=True)
class Score:
    """Counts with their precision, recall and F1, from 0 to 1.

    `if_empty` is the precision or recall over nothing: 0, or 1 for the official scorer.
    """

    correct: int
    predicted: int
    gold: int
    if_empty: float = field(default=0.0, repr=False)

    @classmethod
    def total(cls, counts: Iterable[Counts], if_empty: float = 0.0) -> Score:
        correct, predicted, gold = map(sum, zip(Counts(), *counts, strict=True))
        return cls(correct, predicted, gold, if_empty)

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else self.if_empty

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else self.if_empty

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def to_dict(self) -> dict[str, float]:
        names = ("precision", "recall", "f1", "correct", "predicted", "gold")
        return {name: getattr(self, name) for name in names}


class Matched(NamedTuple):
    """One document's relations of one scope, with the correct pairs and counts of each measure."""

    gold: Sequence[Item]
    system: Sequence[Item]
    edges: Mapping[str, Sequence[Edge]]
    counts: Mapping[str, Counts]


@dataclass(frozen=True)
class Scores:
    """The result of an evaluation: `scores["explicit", "both"].f1`.

    The scopes are all, explicit and non-explicit. The measures are connective, arg1, arg2,
    both (the two arguments) and full (both, with the sense).
    """

    signature: str
    documents: Mapping[str, Mapping[str, Matched]] = field(repr=False)
    if_empty: float = field(default=0.0, repr=False)

    def counts(self, scope: str, measure: str) -> dict[str, Counts]:
        """Return the counts of each document."""
        return {name: scopes[scope].counts[measure] for name, scopes in self.documents.items()}

    def __getitem__(self, key: tuple[str, str]) -> Score:
        return Score.total(self.counts(*key).values(), self.if_empty)

    @property
    def senses(self) -> dict[str, Score]:
        """The full measure for each sense. A match counts under the predicted sense."""
        tallies: dict[str, list[Counts]] = {}
        for gold, system, edges, _ in (scopes["all"] for scopes in self.documents.values()):
            found = dict(edges["full"])
            for item in system:
                tallies.setdefault(item.senses[0], []).append(Counts(predicted=1))
            for i, item in enumerate(gold):
                sense = (system[found[i]] if i in found else item).senses[0]
                tallies.setdefault(sense, []).append(Counts(int(i in found), 0, 1))
        return {sense: Score.total(tallies[sense]) for sense in sorted(tallies)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            **{s: {m: self[s, m].to_dict() for m in MEASURES} for s in SCOPES},
            "senses": {sense: score.to_dict() for sense, score in self.senses.items()},
        }
