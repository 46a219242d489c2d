"""What `ablate` and `stats` share: a table to print, save and plot."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from crfdisc.batch.output import check_not_input, save_whole
from crfdisc.cli import terminal
from crfdisc.core.errors import UsageError
from crfdisc.formats.escaping import one_line
from crfdisc.formats.writers.figures import new_figure
from crfdisc.formats.writers.writer import FOREIGN_SUFFIXES
from crfdisc.statistics.table import Statistics
from crfdisc.studies.comparison import Comparison

Layout = Literal["text", "csv", "markdown"]
LayoutOption = Annotated[
    Layout | None, Option(case_sensitive=False, help="The default follows -o.")
]
OutputOption = Annotated[Path | None, Option("-o", "--output", help="Also write the table here.")]


def check(output: Path | None, plot: Path | None, inputs: list[Path]) -> None:
    if output:
        if output.suffix.lower() in FOREIGN_SUFFIXES | {".xlsx", ".sqlite"}:
            raise UsageError(f"{output}: cannot write this table so; end the name in .csv or .md")
        check_not_input(output, inputs)
    if plot:
        new_figure(plot)


def deliver(
    table: Comparison | Statistics,
    header: Sequence[str],
    format: Layout | None,
    output: Path | None,
    plot: Path | None,
) -> None:
    by_name = "csv" if output and output.suffix.lower() == ".csv" else "markdown"
    layout = format or (by_name if output else "text")
    written = table.to_csv() if layout == "csv" else table.to_markdown()
    if output or layout == "text":
        print(one_line(table.title))
        terminal.print_table(
            header, table.cells(), labels=2 if isinstance(table, Statistics) else 1
        )
    else:
        print(written, end="")
    if output:
        save_whole(output, written, inputs=())
    if plot:
        table.plot(plot)
