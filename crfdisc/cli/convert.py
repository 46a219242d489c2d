"""crfdisc convert"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from crfdisc.batch import conversion
from crfdisc.cli import terminal
from crfdisc.training.corpora import gold_corpus


def convert(
    corpus: terminal.CorpusArgument,
    format: Annotated[Literal["conll", "pipe"], Option(case_sensitive=False, help="The layout.")],
    output: Annotated[Path, Option("-o", "--output", help="A new folder.")],
    split: Annotated[str, Option(help="One split of the corpus.")] = "all",
) -> None:
    """Write a corpus as a CoNLL folder or as pipe files."""
    with terminal.progress_bar() as progress:
        conversion.convert(gold_corpus(corpus, split, "all"), format, output, progress)
