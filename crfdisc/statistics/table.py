"""How often each connective, sense or type occurs in each group of documents."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from crfdisc.core.errors import unknown_name
from crfdisc.formats.escaping import one_line
from crfdisc.formats.saved_run import SavedRun
from crfdisc.formats.writers import tables
from crfdisc.formats.writers.figures import new_figure, plain_label
from crfdisc.learners.rows import Floats
from crfdisc.statistics.groups import groups_in

Counted = Literal["connective", "sense", "type"]
PLOTTED_ITEMS = 15
SHOWN_COLUMNS = (
    "item",
    "group",
    "documents",
    "count",
    "per 1,000",
    "95% interval",
    "effect",
    "p",
    "q",
)


class GroupRate(NamedTuple):
    """One item in one group. From `effect_size` on, the figures compare all groups."""

    item: str
    group: str
    documents: int
    count: int  # type: ignore[assignment]
    words: int
    mean_per_1000: float
    low: float | None
    high: float | None
    log_ratio: float | None = None
    effect_size: float | None = None
    p: float | None = None
    q: float | None = None
    log_likelihood: float | None = None


@dataclass(frozen=True)
class Statistics:
    """A row for each item and group, with the commonest item first."""

    title: str
    rows: tuple[GroupRate, ...]

    def cells(self) -> list[tuple[str, ...]]:
        """Write the rows for reading, with each item's test on its first."""

        def shown(value: float | None, digits: int) -> str:
            return "" if value is None else f"{value:.{digits}f}"

        return [
            (
                *(
                    row.item,
                    row.group,
                    str(row.documents),
                    str(row.count),
                    shown(row.mean_per_1000, 2),
                ),
                "" if row.low is None else f"{row.low:.2f} to {row.high:.2f}",
                *(
                    shown(None if number else x, n)
                    for x, n in ((row.effect_size, 2), (row.p, 4), (row.q, 4))
                ),
            )
            for _, own in groupby(self.rows, itemgetter(0))
            for number, row in enumerate(own)
        ]

    def to_markdown(self) -> str:
        return f"{one_line(self.title)}\n\n{tables.markdown(SHOWN_COLUMNS, self.cells(), labels=2)}"

    def to_csv(self) -> str:
        return tables.write([GroupRate._fields, *self.rows])

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the commonest items' rates with their intervals. This needs the `plot` extra."""
        items = list(dict.fromkeys(row.item for row in self.rows))[:PLOTTED_ITEMS]
        groups = list(dict.fromkeys(row.group for row in self.rows))
        figure = new_figure(
            Path(path), height=min(40, 1.5 + len(items) * (0.15 + 0.1 * len(groups)))
        )
        axes, marks = figure.subplots(), []
        for number, group in enumerate(groups):
            own = [row for row in self.rows if row.group == group][: len(items)]
            places = np.arange(len(own)) + 0.7 * ((number + 0.5) / len(groups) - 0.5)
            means = np.array([row.mean_per_1000 for row in own])
            errors = [
                [x - (x if r.low is None else r.low) for x, r in zip(means, own, strict=True)],
                [(r.high or x) - x for x, r in zip(means, own, strict=True)],
            ]
            marks.append(axes.errorbar(means, places, xerr=errors, fmt="osD^v"[number % 5], ms=4))
        axes.set_yticks(range(len(items)), list(map(plain_label, items)))
        axes.set_xlabel("Mean per 1,000 words, with its 95% interval")
        axes.invert_yaxis()
        axes.grid(axis="x", alpha=0.3)
        figure.legend(marks, list(map(plain_label, groups)), loc="outside right center")
        figure.suptitle(plain_label(self.title), fontsize="medium")
        figure.savefig(path)

    def __str__(self) -> str:
        return self.to_markdown()


def stats(
    run: str | PathLike[str],
    *,
    by: str = "folder",
    of: Counted = "connective",
    paired_by: str | None = None,
) -> Statistics:
    """Compare groups of a saved run's documents. A document without an item counts as a zero.

    Args:
        by: "folder", or a column of the table that the documents came from.
        of: Count each "connective", "sense" or "type".
        paired_by: A column whose value matches one document of each group, or "name".
    """
    from crfdisc.statistics import inference

    if of not in get_args(Counted):
        raise unknown_name("thing to count", of, get_args(Counted))
    saved = SavedRun(Path(run))
    groups = groups_in(saved, by, paired_by)
    numbers = {name: np.array([each.number for each in own]) for name, own in groups.items()}
    words = {name: np.array([each.words for each in own], float) for name, own in groups.items()}
    items, size = [], 1 + max(own.max() for own in numbers.values())
    for item, found in groupby(saved.counts("head" if of == "connective" else of), itemgetter(0)):
        _, documents, uses = zip(*found, strict=True)
        counts = np.bincount(documents, uses, size)
        if any(counts[own].any() for own in numbers.values()):
            own = {name: counts[numbers[name]] for name in groups}
            items.append(_rows(item, own, words, paired=bool(paired_by)))
    items.sort(key=lambda rows: -sum(row.count for row in rows))
    if p_values := [rows[0].p for rows in items if rows[0].p is not None]:
        adjusted = zip(items, inference.corrected(p_values), strict=True)
        items = [[row._replace(q=q) for row in rows] for rows, q in adjusted]
    title = f"Each {of} by {by}" + (f", paired by {paired_by}" if paired_by else "")
    return Statistics(title, tuple(row for rows in items for row in rows))


def _rows(
    item: str, counts: Mapping[str, Floats], words: Mapping[str, Floats], *, paired: bool
) -> list[GroupRate]:
    from crfdisc.statistics import inference

    rates = [1000 * counts[name] / words[name] for name in counts]
    totals, sizes = (np.array([own.sum() for own in x.values()]) for x in (counts, words))
    rows = [
        GroupRate(
            item, name, len(own), int(total), int(size), float(own.mean()), *inference.interval(own)
        )
        for name, own, total, size in zip(counts, rates, totals, sizes, strict=True)
    ]
    if len(rows) < 2:
        return rows
    testable = min(map(len, rates)) > 1
    shared: dict[str, Any] = {
        "effect_size": inference.eta_squared(rates) if testable else None,
        "p": inference.p_value(rates, paired=paired) if testable else None,
        "log_likelihood": inference.log_likelihood(totals, sizes),
    }
    ratios = zip(rows, inference.log_ratios(totals, sizes), strict=True)
    return [row._replace(log_ratio=ratio, **shared) for row, ratio in ratios]
