"""crfdisc stats"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfdisc.cli import tabulating
from crfdisc.statistics import table


def stats(
    run: Annotated[Path, Argument(help="A saved run, from segment -o run.sqlite.")],
    by: Annotated[str, Option(help="folder, or a column of the input table.")] = "folder",
    of: Annotated[
        table.Counted, Option(case_sensitive=False, help="What to count.")
    ] = "connective",
    paired_by: Annotated[
        str | None, Option(help="name, or a column that matches texts across the groups.")
    ] = None,
    format: tabulating.LayoutOption = None,
    output: tabulating.OutputOption = None,
    plot: Annotated[Path | None, Option(help="Draw the rates to this picture.")] = None,
) -> None:
    """Compare how often groups of documents use each connective, sense or type."""
    tabulating.check(output, plot, [run])
    result = table.stats(run, by=by, of=of, paired_by=paired_by)
    tabulating.deliver(result, table.SHOWN_COLUMNS, format, output, plot)
