"""crfdisc evaluate"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from crfdisc.cli import reports, terminal
from crfdisc.core.errors import UsageError
from crfdisc.core.senses import Inventory
from crfdisc.pipeline.parser import load
from crfdisc.scoring.agreement import agreement
from crfdisc.scoring.matching import Match
from crfdisc.scoring.scorer import Scorer
from crfdisc.studies import curves, errors, evaluation
from crfdisc.studies.comparison import differences


def evaluate(
    gold: Annotated[Path, Argument(help="A corpus folder, or a JSON Lines file of relations.")],
    systems: Annotated[
        list[Path] | None, Argument(help="JSON Lines, a saved run or a corpus; or two to compare.")
    ] = None,
    model: Annotated[str | None, Option(help="The model to run, if no file is given.")] = None,
    split: Annotated[str | None, Option(help="The default is dev; all takes everything.")] = None,
    match: Annotated[Match, Option(case_sensitive=False, help="How spans must agree.")] = "exact",
    threshold: Annotated[
        float | None, Option(help="For relaxed matching; the default is 0.7.")
    ] = None,
    official: Annotated[bool, Option("--official", help="Count as CoNLL's scorers do.")] = False,
    senses: Annotated[
        Inventory | None, Option(case_sensitive=False, help="Compare in these.")
    ] = None,
    reparse: Annotated[bool, Option("--reparse", help="Run the model on the raw text.")] = False,
    paragraphs: Annotated[bool, Option(help="Let the model see paragraph breaks.")] = True,
    minimal: Annotated[bool, Option("--minimal", help="Run the model with minimal spans.")] = False,
    trim: Annotated[
        bool | None, Option(help="The default is to trim, but not on GUM's own gold.")
    ] = None,
    derived: terminal.DerivedOption = False,
    by: Annotated[
        errors.Facet | None, Option(case_sensitive=False, help="Break scores down.")
    ] = None,
    show_errors: Annotated[bool, Option("--errors", help="Sort mistakes into kinds.")] = False,
    coverage: Annotated[bool, Option("--coverage", help="Show precision by confidence.")] = False,
    plot: Annotated[Path | None, Option(help="Draw relaxed F-scores to this picture.")] = None,
    json: terminal.JsonOption = False,
    syntax: terminal.SyntaxOption = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Score a model or a system's output against gold relations."""
    if systems and (model or len(systems) > 2):
        raise UsageError("give --model, one system file, or two system files")
    scorer = Scorer(match=match, threshold=threshold, official=official, senses=senses)
    gold_set = evaluation.read_gold(gold, split, derived=derived)
    sources: list[evaluation.System] = [*(systems or [])] or [
        load(model or "default", syntax=syntax, features=terminal.own_features(features))
    ]
    running = evaluation.Running(reparse=reparse, paragraphs=paragraphs, minimal=minimal, trim=trim)
    with terminal.progress_bar() as progress:
        scored = (evaluation.score_system(x, gold_set, scorer, running, progress) for x in sources)
        results, outputs = zip(*scored, strict=True)
    truth, facts = gold_set.documents, list[dict[str, Any]]()
    for source, scores in zip(sources, results, strict=True):
        facts.append(scores.to_dict())
        if isinstance(source, Path) and source.is_dir():
            facts[-1]["agreement"] = agreement(scores)
        if by:
            subsets = errors.breakdown(scores, truth, by)
            facts[-1]["by"] = {name: score.to_dict() for name, score in subsets.items()}
        if show_errors:
            facts[-1]["errors"] = errors.summary(scores, truth)
        if coverage:
            facts[-1]["coverage"] = curves.precision_by_coverage(scores)
    if len(results) == 1:
        (terminal.print_json if json else reports.print_scores)(facts[0])
    else:
        named = [{"file": str(path), **each} for path, each in zip(sources, facts, strict=True)]
        both = {"systems": named, "differences": differences(*results)}
        (terminal.print_json if json else reports.print_comparison)(both)
    if plot:
        curves.plot_relaxed(scorer, truth, outputs[0], plot)
