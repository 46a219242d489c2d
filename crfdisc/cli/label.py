"""crfdisc label"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from crfdisc.cli import terminal
from crfdisc.formats import jsonl
from crfdisc.pipeline import labelling
from crfdisc.pipeline.parser import load
from crfdisc.pipeline.sink import save_whole


def label(
    corpus: Annotated[Path, Argument(help=f"A CoNLL folder with {labelling.UNLABELLED}.")],
    model: terminal.ModelOption = "default",
    format: Annotated[
        Literal["conll", "jsonl"],
        Option(case_sensitive=False, help="jsonl keeps the model's senses."),
    ] = "conll",
    output: Annotated[Path | None, Option("-o", "--output", help="Write here.")] = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Give senses to supplied arguments."""
    parser = load(model, features=terminal.own_features(features))
    answers = jsonl.lines(labelling.label(parser, corpus, strict=format == "conll"))
    if output:
        save_whole(output, answers, inputs=[corpus])
    else:
        print(answers, end="")
