"""Intervals, tests and effect sizes for rates, with the document as the unit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special, stats

from crfdisc.learners.rows import Floats

RESAMPLES = 4_999
MOST_FOR_PERMUTING = 300  # documents; past that, the usual approximations hold


def interval(rates: Floats) -> tuple[float, float] | tuple[None, None]:
    """Give the mean's 95% t-interval."""
    if len(rates) < 2:
        return None, None
    margin = float(stats.t.ppf(0.975, len(rates) - 1) * rates.std(ddof=1) / len(rates) ** 0.5)
    return max(0.0, float(rates.mean()) - margin), float(rates.mean()) + margin


def p_value(groups: Sequence[Floats], *, paired: bool) -> float:
    """Test whether the groups' mean rates differ. Paired groups are in matching order.

    Counts are bursty, so in a small run the documents' labels are permuted.
    """
    if all(np.array_equal(groups[0], x) for x in groups) or np.ptp(np.concatenate(groups)) == 0:
        return 1.0
    if sum(map(len, groups)) <= MOST_FOR_PERMUTING:
        result = stats.permutation_test(
            groups,
            _spread_of_means if paired else _brown_forsythe,
            permutation_type="samples" if paired else "independent",
            vectorized=True,
            n_resamples=RESAMPLES,
            alternative="greater",
            random_state=0,
        )
    elif len(groups) == 2:
        result = stats.ttest_rel(*groups) if paired else stats.ttest_ind(*groups, equal_var=False)
    else:
        result = stats.friedmanchisquare(*groups) if paired else stats.f_oneway(*groups)
    return float(result.pvalue)


def _spread_of_means(*groups: Floats, axis: int) -> Any:
    return np.var([group.mean(axis) for group in groups], axis=0)


def _brown_forsythe(*groups: Floats, axis: int) -> Any:
    """An F ratio that allows unequal variances. For two groups it is Welch's t, squared."""
    sizes = [group.shape[axis] for group in groups]
    grand = sum(group.sum(axis) for group in groups) / sum(sizes)
    between = sum(n * (x.mean(axis) - grand) ** 2 for n, x in zip(sizes, groups, strict=True))
    within = sum(
        (1 - n / sum(sizes)) * x.var(axis, ddof=1) for n, x in zip(sizes, groups, strict=True)
    )
    return between / (within + 1e-12)


def eta_squared(groups: Sequence[Floats]) -> float:
    """Give the share of the rates' variance that lies between the groups."""
    everything = np.concatenate(groups)
    between = sum(len(group) * (group.mean() - everything.mean()) ** 2 for group in groups)
    return float(between / (len(everything) * everything.var())) if everything.var() else 0.0


def corrected(p_values: Sequence[float]) -> list[float]:
    """Adjust for testing many items, as Benjamini and Hochberg do."""
    return list(stats.false_discovery_control(p_values).tolist())


def log_likelihood(counts: Floats, words: Floats) -> float:
    """Give the G-squared of corpus linguistics, which takes the word as its unit."""
    return float(2 * special.rel_entr(counts, counts.sum() * words / words.sum()).sum())


def log_ratios(counts: Floats, words: Floats) -> list[float]:
    """Compare each group's pooled rate with the rest's, in powers of two. Zero counts as half."""
    own, rest = np.maximum(counts, 0.5), np.maximum(counts.sum() - counts, 0.5)
    return list(np.log2(own / words / (rest / (words.sum() - words))).tolist())
