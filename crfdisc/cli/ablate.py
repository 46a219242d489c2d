"""crfdisc ablate"""

from pathlib import Path
from typing import Annotated

from typer import Option

from crfdisc.cli import tabulating, terminal
from crfdisc.studies import ablation
from crfdisc.studies.comparison import COLUMNS


def ablate(
    corpus: terminal.CorpusArgument,
    recipe: terminal.RecipeOption = "default",
    stage: Annotated[str, Option(help="The section of the recipe to study.")] = "segmenter",
    mode: Annotated[
        ablation.Mode, Option(case_sensitive=False, help="What to do with each unit.")
    ] = "leave-out",
    units: Annotated[
        list[str] | None, Option(help="Features or groups; the default is each feature.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Score on this corpus, and not the dev split.")] = None,
    folds: Annotated[int | None, Option(min=2, help="Cross-validate by document instead.")] = None,
    gold_input: Annotated[bool, Option("--gold-input", help="Score the stage alone.")] = False,
    derived: terminal.DerivedOption = False,
    format: tabulating.LayoutOption = None,
    output: tabulating.OutputOption = None,
    plot: Annotated[Path | None, Option(help="Draw the changes to this picture.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes; the default is one a core.")] = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Measure what each feature or group gives a stage."""
    inputs = [corpus, Path(recipe), *filter(None, [dev, features])]
    tabulating.check(output, plot, inputs)  # fail now, and not after the training
    with terminal.progress_bar() as progress:
        result = ablation.ablate(
            corpus,
            recipe,
            stage=stage.lower(),
            mode=mode,
            units=terminal.comma_separated(units),
            dev=dev,
            folds=folds,
            gold_input=gold_input,
            derived=derived,
            features=terminal.own_features(features),
            jobs=jobs or -1,
            progress=progress,
        )
    tabulating.deliver(result, COLUMNS, format, output, plot)
