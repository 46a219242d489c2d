"""crfdisc train"""

from pathlib import Path
from typing import Annotated

from typer import Option

from crfdisc.cli import terminal
from crfdisc.model.folder import check_replaceable
from crfdisc.training import train as training
from crfdisc.training.network import checkpoint_files


def train(
    corpora: terminal.CorporaArgument,
    output: Annotated[Path, Option("-o", "--output", help="The model folder to write.")],
    recipe: terminal.RecipeOption = "default",
    split: Annotated[str | None, Option(help="The default is train; all takes everything.")] = None,
    exclude_genres: Annotated[list[str] | None, Option(help="GUM genres to leave out.")] = None,
    explicit_only: Annotated[
        bool, Option("--explicit-only", help="Leave out the non-explicit stages.")
    ] = False,
    model_labelled: Annotated[
        Path | None, Option(help="A corpus that a better model labelled, to learn from too.")
    ] = None,
    syntax: terminal.SyntaxOption = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Train a recipe on one corpus or several, and save the model."""
    check_replaceable(output)
    checkpoint = Path(f"{output.resolve()}.checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    with terminal.progress_bar() as progress:
        parser = training.train(
            corpora,
            recipe,
            split=split,
            exclude_genres=terminal.comma_separated(exclude_genres),
            explicit_only=explicit_only,
            features=terminal.own_features(features),
            syntax=syntax,
            model_labelled=model_labelled,
            checkpoint=checkpoint,
            progress=progress,
        )
    parser.save(output)
    for path in checkpoint_files(checkpoint):
        path.unlink(missing_ok=True)
    terminal.report(f"saved {output}")
