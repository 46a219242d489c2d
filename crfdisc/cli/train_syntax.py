"""crfdisc train-syntax"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfdisc.cli import terminal
from crfdisc.training import treebanks as training


def train_syntax(
    treebanks: Annotated[
        list[Path],
        Argument(
            help="Tree files, folders or GUM. The first sets the labels; the rest are sampled."
        ),
    ],
    output: Annotated[Path, Option("-o", "--output", help="The folder to write.")],
    base: Annotated[
        str, Option(help="A BERT encoder: a hub name or a folder.")
    ] = training.BASE_MODEL,
    epochs: Annotated[int, Option(min=1, help="Passes over the first treebank.")] = training.EPOCHS,
) -> None:
    """Train the tagger and constituency parser. Needs the neural extra."""
    with terminal.progress_bar() as progress:
        training.train_syntax(treebanks, output, base=base, epochs=epochs, progress=progress)
    terminal.report(f"saved {output}")
