"""What the stages hand on to one another."""

from collections.abc import Sequence
from typing import NamedTuple

from crfdisc.core.relation import Indices, RelationType
from crfdisc.features.candidates import Arguments, Connective, Pair, Piece, Report


class ScoredConnective(NamedTuple):
    connective: Connective
    probability: float


class Trace(NamedTuple):
    """How an explicit relation's arguments came about."""

    chosen: Arguments
    cuts: Sequence[Piece]
    trimmed: Arguments


class Finding(NamedTuple):
    """A predicted relation with the chances that it exists and that its arguments are right."""

    type: RelationType
    connective: Indices
    pair: Pair
    sense: str
    detection: float
    segmentation: float = 1.0
    trace: Trace | None = None
    sense_chance: float = 1.0
    reports: tuple[Report | None, ...] = (None, None, None)  # of the relation, Arg1 and Arg2

    @property
    def spans(self) -> tuple[Indices, Indices, Indices]:
        return self.connective, self.pair.arg1, self.pair.arg2
