"""Decoding a linear chain: CRFsuite offers neither n-best lists nor constraints."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Labelling(NamedTuple):
    labels: tuple[int, ...]
    log_probability: float


class Chain(NamedTuple):
    """Log potentials: `states[position][label]` and `transitions[label][next label]`."""

    states: Sequence[Sequence[float]]
    transitions: Sequence[Sequence[float]]

    def best(self, count: int, required: int) -> list[Labelling]:
        """Find the `count` best labellings that use the label `required`, best first.

        This is list Viterbi, with a state for each last label and whether the need is met.
        """
        paths: dict[tuple[int, bool], list[tuple[float, tuple[int, ...]]]] = {
            (-1, False): [(0.0, ())]
        }
        for scores in self.states:
            extended: dict[tuple[int, bool], list[tuple[float, tuple[int, ...]]]] = {}
            for (last, met), kept in paths.items():
                for label, score in enumerate(scores):
                    step = score + (self.transitions[last][label] if last >= 0 else 0)
                    extended.setdefault((label, met or label == required), []).extend(
                        [(total + step, (*labels, label)) for total, labels in kept]
                    )
            paths = {key: sorted(found, reverse=True)[:count] for key, found in extended.items()}
        finished = [path for (_, met), kept in paths.items() if met for path in kept]
        normaliser = self.log_partition()
        ranked = sorted(finished, reverse=True)[:count]
        return [Labelling(labels, total - normaliser) for total, labels in ranked]

    def log_partition(self) -> float:
        """Sum over all labellings with the forward algorithm."""
        forward = list(self.states[0]) if self.states else [0.0]
        for scores in self.states[1:]:
            forward = [
                score
                + _log_sum(
                    [a + row[label] for a, row in zip(forward, self.transitions, strict=True)]
                )
                for label, score in enumerate(scores)
            ]
        return _log_sum(forward)


def _log_sum(values: list[float]) -> float:
    peak = max(values)
    return peak + math.log(sum([math.exp(value - peak) for value in values]))
