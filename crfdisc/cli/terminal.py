"""What the commands share: messages, progress bars, tables and common options."""

import importlib.util
import inspect
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from crfdisc.core.errors import UsageError
from crfdisc.core.progress import Progress, silent
from crfdisc.features.catalogue import Feature
from crfdisc.formats.escaping import one_line

ModelOption = Annotated[str, typer.Option(help="default, large, clac, or a model folder.")]
RecipeOption = Annotated[str, typer.Option(help="default, large, clac, yoshida, or a TOML file.")]
CorpusArgument = Annotated[
    Path, typer.Argument(help="A GUM checkout, a CoNLL folder, or pipe files with their raw text.")
]
CorporaArgument = Annotated[
    list[Path],
    typer.Argument(help="GUM checkouts, CoNLL folders, or pipe files with their raw text."),
]
FeaturesOption = Annotated[
    Path | None,
    typer.Option("--features", help="A Python file with feature functions of your own."),
]
SyntaxOption = Annotated[
    Path | None, typer.Option(help="A folder from train-syntax, in place of the bundled parser.")
]
DerivedOption = Annotated[
    bool, typer.Option("--derived", help="Use GUM's gold as the PDTB would mark it.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def report(message: object) -> None:
    print(f"crfdisc: {one_line(str(message))}", file=sys.stderr)


@contextmanager
def progress_bar(*, wanted: bool = True) -> Iterator[Progress]:
    """Show progress on standard error, if a person is watching it. A total of 0 is unknown."""
    if not (wanted and sys.stderr.isatty()):
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda name, done, total: bar.update(
            task, description=name, completed=done, total=total or None
        )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> None:
    """Align the first `labels` columns left, and the numbers after them right."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(x, justify="left" if n < labels else "right") for n, x in enumerate(header))
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(one_line(str(cell)) for cell in row))
    # Never cut to the terminal's width, which would hide digits.
    Console(width=10_000, markup=False, emoji=False, highlight=False).print(table)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def comma_separated(values: Iterable[str] | None) -> list[str]:
    """Read an option that may be repeated, or hold a list."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def own_features(path: Path | None) -> list[Feature]:
    """Run the file that the user named, and return the functions that it defines."""
    if path is None:
        return []
    spec = importlib.util.spec_from_file_location("crfdisc_user_features", path)
    if spec is None or spec.loader is None:
        raise UsageError(f"{path}: not a Python file; give --features a .py file")
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"{path}: failed to run ({error!r}); mend the file") from error
    functions = (function for _, function in inspect.getmembers(module, inspect.isfunction))
    return [function for function in functions if function.__module__ == module.__name__]
