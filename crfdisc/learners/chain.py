"""Decoding a linear chain: CRFsuite offers neither n-best lists nor constraints."""

import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from operator import add, mul
from typing import NamedTuple

from crfdisc.learners.rows import Floats


class Labelling(NamedTuple):
    labels: tuple[int, ...]
    log_probability: float


class Chain(NamedTuple):
    """Log potentials: `states[position][label]` and `transitions[label][next label]`."""

    states: Sequence[Sequence[float]]
    transitions: Sequence[Sequence[float]]

    def labellings(self, required: int) -> Iterator[Labelling]:
        """Yield the labellings that use the label `required`, best first.

        This is A* search with exact estimates. A prefix is finished in the best way, and each
        choice passed over on that way is queued with what it would lose.
        """
        ahead, normaliser = self._best_ahead(required), self.log_partition()
        queue: list[tuple[float, tuple[int, ...]]]
        queue = sorted((-score, (label,)) for label, score in enumerate(ahead[0][False]))
        while queue and queue[0][0] < math.inf:
            cost, labels = heappop(queue)
            for position in ahead[len(labels) :]:
                scores = list(map(add, self.transitions[labels[-1]], position[required in labels]))
                best = scores.index(max(scores))
                for label, score in enumerate(scores):
                    if label != best:
                        heappush(queue, (cost + scores[best] - score, (*labels, label)))
                labels = (*labels, best)
            yield Labelling(labels, -cost - normaliser)

    def _best_ahead(self, required: int) -> list[list[list[float]]]:
        """Tabulate the best score from each position on, by [position][need met yet][label]."""
        size, table = len(self.transitions), []
        onward = [[-math.inf] * size, [0.0] * size]
        for scores in reversed(self.states):
            unmet, met = (list(map(add, scores, rest)) for rest in onward)
            unmet[required] = met[required]
            table.append([unmet, met])
            onward = [[max(map(add, row, x)) for row in self.transitions] for x in (unmet, met)]
        return table[::-1]

    def log_partition(self) -> float:
        """Sum over all labellings with the backward algorithm, rescaling at each step."""
        steps = [list(map(math.exp, row)) for row in self.transitions]
        onward, log_total = [1.0] * len(steps), 0.0
        for scores in reversed(self.states):
            here = list(map(mul, map(math.exp, scores), onward))
            total = sum(here)
            log_total += math.log(total)
            onward = [sum(map(mul, row, here)) / total for row in steps]
        return log_total


def best_path(potentials: Floats) -> list[int]:
    """Decode log potentials of (position, previous label, label), starting from label 0."""
    scores, origins = potentials[0, 0], []
    for step in potentials[1:]:
        totals = scores[:, None] + step
        origins.append(totals.argmax(axis=0))
        scores = totals.max(axis=0)
    path = [int(scores.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
