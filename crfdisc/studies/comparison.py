"""A table of variants, each compared with the first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from crfdisc.formats.writers import tables
from crfdisc.formats.writers.figures import new_figure
from crfdisc.scoring.matching import MEASURES, Counts
from crfdisc.scoring.scores import SCOPES, Score, Scores
from crfdisc.scoring.significance import paired_bootstrap

COLUMNS = ("variant", "F1", "change", "95% interval", "p")


class Variant(NamedTuple):
    """An F1 from 0 to 1, and its change from the first row with a paired bootstrap interval."""

    name: str
    f1: float
    change: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Comparison:
    title: str
    rows: tuple[Variant, ...]

    @classmethod
    def of(cls, title: str, counts: Mapping[str, Mapping[str, Counts]]) -> Comparison:
        baseline = next(iter(counts.values()))
        rows = (
            Variant(name, Score.total(own.values()).f1, *paired_bootstrap(baseline, own))
            for name, own in counts.items()
        )
        return cls(title, tuple(rows))

    def cells(self) -> Sequence[tuple[str, ...]]:
        """Write the rows for reading, in points."""
        first, *rest = self.rows
        return [(first.name, f"{100 * first.f1:.1f}", "", "", "")] + [
            (
                name,
                f"{100 * f1:.1f}",
                f"{100 * change:+.1f}",
                f"{100 * low:+.1f} to {100 * high:+.1f}",
                f"{p:.3f}",
            )
            for name, f1, change, low, high, p in rest
        ]

    def to_markdown(self) -> str:
        return f"{self.title}\n\n{tables.markdown(COLUMNS, self.cells())}"

    def to_csv(self) -> str:
        rounded: list[tables.Cells] = [
            [row.name, *(round(x, 6) for x in row[1:])] for row in self.rows
        ]
        return tables.write([Variant._fields, *rounded])

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw each change with its interval. This needs the `plot` extra."""
        rows = self.rows[:0:-1]
        figure = new_figure(Path(path), height=1.2 + 0.3 * len(rows))
        axes = figure.subplots()
        names = [row.name for row in rows]
        axes.hlines(names, [100 * row.low for row in rows], [100 * row.high for row in rows])
        axes.plot([100 * row.change for row in rows], names, "o")
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.set_xlabel(f"Change in F1 from {self.rows[0].name} ({100 * self.rows[0].f1:.1f})")
        figure.suptitle(self.title, fontsize="medium")
        figure.savefig(path)

    def __str__(self) -> str:
        return self.to_markdown()


def compare(
    systems: Mapping[str, Scores], *, scope: str = "explicit", measure: str = "both"
) -> Comparison:
    """Compare named evaluations on one corpus with the first of them."""
    counts = {name: scores.counts(scope, measure) for name, scores in systems.items()}
    return Comparison.of(f"{scope} {measure} F1", counts)


def differences(first: Scores, second: Scores) -> dict[str, dict[str, dict[str, float]]]:
    """Test the change from one system to another under every scope and measure."""
    return {
        scope: {
            m: paired_bootstrap(first.counts(scope, m), second.counts(scope, m))._asdict()
            for m in MEASURES
        }
        for scope in SCOPES
    }
