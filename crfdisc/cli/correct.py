"""crfdisc correct"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from crfdisc.batch import conversion
from crfdisc.cli import terminal
from crfdisc.formats.review import read_review
from crfdisc.formats.saved_run import SavedRun


def correct(
    run: Annotated[Path, Argument(help="The saved run that the sheet was made from.")],
    sheet: Annotated[Path, Argument(help="The reviewed sheet: .xlsx or .csv.")],
    output: Annotated[Path, Option("-o", "--output", help="A new folder for the corpus.")],
    new_senses: Annotated[
        bool, Option("--new-senses", help="Allow sense names of your own.")
    ] = False,
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None,
) -> None:
    """Turn a reviewed sheet into a corpus."""
    corpus, faults = read_review(SavedRun(run), sheet, encoding=encoding, new_senses=new_senses)
    for fault in faults:
        terminal.report(fault)
    if faults:
        raise Exit(1)
    conversion.convert(corpus, "pipe", output)
    terminal.report(
        f"saved {sum(map(len, corpus))} relations of {len(corpus)} documents in {output}"
    )
