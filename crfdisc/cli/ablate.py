"""crfdisc ablate"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from crfdisc.batch.output import check_not_input, save_whole
from crfdisc.cli import terminal
from crfdisc.studies import ablation
from crfdisc.studies.comparison import COLUMNS
from crfdisc.studies.curves import new_figure

_Layout = Literal["text", "csv", "markdown"]
_SUFFIXES: dict[str, _Layout] = {".csv": "csv", ".md": "markdown"}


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
    format: Annotated[
        _Layout | None, Option(case_sensitive=False, help="The default follows -o.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="Also write the table here.")
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the changes to this picture.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes; the default is one a core.")] = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Measure what each feature or group gives a stage."""
    inputs = [corpus, Path(recipe), *filter(None, [dev, features])]
    if output:
        check_not_input(output, inputs)
    if plot:
        new_figure(plot)  # fail now, and not after the training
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
    layout = format or (_SUFFIXES.get(output.suffix.lower(), "markdown") if output else "text")
    written = result.to_csv() if layout == "csv" else result.to_markdown()
    if output or layout == "text":
        print(result.title)
        terminal.print_table(COLUMNS, result.cells())
    else:
        print(written, end="")
    if output:
        save_whole(output, written, inputs=inputs)
    if plot:
        result.plot(plot)
