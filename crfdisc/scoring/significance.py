"""The paired bootstrap over documents."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from crfdisc.scoring.matching import Counts

RESAMPLES = 2000


class Difference(NamedTuple):
    """A change in F1, with its 95% interval and two-sided p-value."""

    change: float
    low: float
    high: float
    p: float


def paired_bootstrap(baseline: Mapping[str, Counts], other: Mapping[str, Counts]) -> Difference:
    """Compare two systems' counts on the same documents: positive means that `other` is better."""
    names = sorted({*baseline, *other})
    if not names:
        return Difference(0.0, 0.0, 0.0, 1.0)
    first, second = (np.array([side.get(x, Counts()) for x in names]) for side in (baseline, other))
    generator = np.random.default_rng(0)
    draws = generator.multinomial(len(names), [1 / len(names)] * len(names), RESAMPLES)
    changes = _f1(draws @ second) - _f1(draws @ first)
    low, high = np.percentile(changes, [2.5, 97.5]).tolist()
    rarer = min(np.sum(changes <= 0), np.sum(changes >= 0))
    p = min(1.0, 2 * (int(rarer) + 1) / (RESAMPLES + 1))
    return Difference(float(_f1(second.sum(axis=0)) - _f1(first.sum(axis=0))), low, high, p)


def _f1(counts: Any) -> Any:
    return 2 * counts[..., 0] / np.maximum(1, counts[..., 1] + counts[..., 2])
