"""crfdisc label"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from crfdisc.batch.output import save_whole
from crfdisc.cli import terminal
from crfdisc.formats.corpora import jsonl
from crfdisc.pipeline import labelling
from crfdisc.pipeline.analyser import Analyser


def label(
    corpus: Annotated[
        Path, Argument(help=f"A CoNLL folder with {labelling.UNLABELLED}, or a DISRPT .rels file.")
    ],
    model: terminal.ModelOption = "default",
    format: Annotated[
        Literal["conll", "jsonl"],
        Option(case_sensitive=False, help="jsonl keeps the model's senses."),
    ] = "conll",
    output: Annotated[Path | None, Option("-o", "--output", help="Write here.")] = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Give senses to supplied arguments."""
    analyser = Analyser.load(model, None, terminal.own_features(features))
    if corpus.suffix.lower() == ".rels":
        answers = labelling.label_rels(analyser, corpus)
    else:
        answers = jsonl.lines(labelling.label(analyser, corpus, strict=format == "conll"))
    if output:
        save_whole(output, answers, inputs=[corpus])
    else:
        print(answers, end="")
