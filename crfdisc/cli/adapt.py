"""crfdisc adapt"""

from pathlib import Path
from typing import Annotated

from typer import Option

from crfdisc.cli import terminal
from crfdisc.model.folder import check_replaceable
from crfdisc.training import adapting


def adapt(
    corpora: terminal.CorporaArgument,
    output: Annotated[Path, Option("-o", "--output", help="The model folder to write.")],
    model: terminal.ModelOption = "default",
    split: Annotated[str | None, Option(help="The default is train; all takes everything.")] = None,
    cross_validate: Annotated[bool, Option(help="Measure whether adapting helps.")] = True,
    features: terminal.FeaturesOption = None,
) -> None:
    """Adapt a trained model to a few corrected documents."""
    check_replaceable(output)
    with terminal.progress_bar() as progress:
        parser = adapting.adapt(
            corpora,
            model,
            split=split,
            cross_validate=cross_validate,
            features=terminal.own_features(features),
            progress=progress,
        )
    parser.save(output)
    if figures := parser.about["adaptations"][-1]["f1"]:
        rows = ([name, *(f"{100 * x:.1f}" for x in own.values())] for name, own in figures.items())
        terminal.print_table(("cross-validated F1", *adapting.MEASURES), rows)
    terminal.report(f"saved {output}")
