"""Feature ablation: retrain one stage on subsets of its features, and compare the scores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError, UsageError, unknown_name
from crfdisc.core.progress import Progress, silent
from crfdisc.features.catalogue import Feature, FeatureSet, expand, parts_of
from crfdisc.formats.reading import has_splits
from crfdisc.model.recipe import NON_EXPLICIT, RecipeSource, load_recipe
from crfdisc.model.stages import Stages
from crfdisc.model.store import bundled_syntax
from crfdisc.scoring.matching import Counts
from crfdisc.stages.classifier import Examples, Settings
from crfdisc.studies.comparison import Comparison
from crfdisc.studies.isolation import Measure, target_of
from crfdisc.training.corpora import Corpus, gold_corpus
from crfdisc.training.fitting import Trainer
from crfdisc.training.folds import deal
from crfdisc.training.preparation import TrainingSet, prepare

Mode = Literal["leave-out", "only", "add"]
FULL = "all features"


def ablate(
    corpus: Corpus,
    recipe: RecipeSource = "default",
    *,
    stage: str = "segmenter",
    mode: Mode = "leave-out",
    units: Sequence[str] = (),
    dev: Corpus | None = None,
    folds: int | None = None,
    gold_input: bool = False,
    derived: bool = False,
    features: Iterable[Feature] = (),
    jobs: int = -1,
    progress: Progress = silent,
) -> Comparison:
    """Measure what each feature or group gives a stage. Only that stage is retrained.

    Args:
        corpus: Trained on; where it has splits, its train split.
        mode: Leave one unit out, keep only one, or add them in order.
        units: Names of features or groups. The default is each of the stage's features.
        dev: Scored on. The default is the corpus's dev split.
        folds: Cross-validate over the training documents, in place of `dev`.
        gold_input: Score the stage alone, on gold connectives or arguments.
        derived: Score trimmed spans against GUM's derived gold, as a derived trimmer always is.
        features: Feature functions of your own, which the recipe names.
        jobs: Processes to use; -1 is one for each core.
    """
    plan = load_recipe(recipe, features, explicit_only=stage not in NON_EXPLICIT)
    if stage not in plan.stages:
        raise unknown_name("stage of this recipe", stage, plan.stages)
    trimmer = plan.stages.get("trimmer")
    derived |= stage in ("trimmer", "attributions") and bool(trimmer and trimmer.options["derived"])
    subsets = feature_subsets(plan.stages[stage].features, mode, units)
    training, held_out = _documents(corpus, dev, folds)
    if folds and not 2 <= folds <= len(training):
        raise UsageError(f"--folds must be from 2 to the number of documents, {len(training)}")
    trainer, data = Trainer.set_up(training, plan, bundled_syntax, progress)
    if folds:
        rounds = [data.split(held) for held in deal(data.gold, folds)]
    else:
        once = replace(plan, training={**plan.training, "reparse": False})
        rounds = [(data, prepare(held_out, once, bundled_syntax, progress))]
    counts: dict[str, dict[str, Counts]] = {name: {} for name in subsets}
    for seen, unseen in rounds:
        for name, found in _Study(trainer, Measure(stage, gold_input, derived)).run(
            seen, unseen.gold, subsets, jobs
        ):
            counts[name].update(found)
    setting = f"{folds}-fold cross-validation" if folds else "dev"
    route = "gold input" if gold_input else "end to end"
    route += ", derived gold" if derived else ""
    return Comparison.of(
        f"{plan.name} {stage}, {' '.join(target_of(stage))} F1, {setting}, {route}", counts
    )


def feature_subsets(full: FeatureSet, mode: Mode, units: Sequence[str]) -> dict[str, FeatureSet]:
    """Name each subset to try. Leaving a feature out also removes its conjunctions."""
    if mode not in get_args(Mode):
        raise unknown_name("mode", mode, get_args(Mode))
    if not full.names:
        raise UsageError("this stage has no features; choose another, or another method")
    subsets, added = {FULL: full}, set()
    for unit in units or full.names:
        members = [set(parts_of(name)) for name in expand(full.kind, unit, full.own)]
        holding = {name for name in full.names if any(m <= set(parts_of(name)) for m in members)}
        if not holding:
            raise unknown_name("feature or group of this stage", unit, full.names)
        exact = {name for name in full.names if set(parts_of(name)) in members} or holding
        added |= exact
        label, kept = {
            "leave-out": (f"without {unit}", set(full.names) - holding),
            "only": (f"only {unit}", exact),
            "add": (f"+ {unit}", added),
        }[mode]
        subsets[label] = replace(full, names=tuple(name for name in full.names if name in kept))
    return subsets


def _documents(
    corpus: Corpus, dev: Corpus | None, folds: int | None
) -> tuple[list[Annotation], list[Annotation]]:
    if dev is None and not folds:
        if not isinstance(corpus, str | PathLike) or (
            Path(corpus).is_dir() and not has_splits(Path(corpus))
        ):
            raise UsageError("this corpus has no dev split; give --dev or --folds")
        dev = corpus
    return gold_corpus(corpus, None, "train"), [] if folds or dev is None else gold_corpus(
        dev, None, "dev"
    )


@dataclass(frozen=True)
class _Study:
    trainer: Trainer
    measure: Measure

    @property
    def stage(self) -> str:
        return self.measure.stage

    def run(
        self,
        data: TrainingSet,
        held_out: Sequence[Annotation],
        subsets: Mapping[str, FeatureSet],
        jobs: int,
    ) -> Iterator[tuple[str, Mapping[str, Counts]]]:
        """Train all stages once, keeping this one's rows, then retrain it on each subset."""
        from joblib import Parallel, delayed, effective_n_jobs

        recipe, seen = self.trainer.recipe, list[Examples]()
        settings = recipe.stages[self.stage]
        watched = {**recipe.stages, self.stage: replace(settings, observer=seen.append)}
        stages = replace(self.trainer, recipe=replace(recipe, stages=watched)).fit(data)
        if not seen:
            raise InputError(f"the corpus has no examples for [{self.stage}]; use another corpus")
        yield FULL, self.measure.counts(stages, held_out)

        # Shares, and not single subsets, so that the rows travel to each process only once.
        rest = [item for item in subsets.items() if item[0] != FULL]
        workers = min(effective_n_jobs(jobs), len(rest))
        shares = [dict(rest[n::workers]) for n in range(workers)]
        self.trainer.progress(f"Retraining {self.stage} {len(rest)} times", 0, 1)
        tasks = (
            delayed(_retrain)(stages, self.measure, settings, seen[-1], share, held_out)
            for share in shares
        )
        for results in Parallel(workers)(tasks):
            yield from results.items()


def _retrain(
    stages: Stages,
    measure: Measure,
    settings: Settings,
    examples: Examples,
    subsets: Mapping[str, FeatureSet],
    held_out: Sequence[Annotation],
) -> dict[str, Mapping[str, Counts]]:
    results, stage = {}, measure.stage
    for name, subset in subsets.items():
        rows = [
            [{key: row[key] for key in subset.names} for row in group] for group in examples.rows
        ]
        classifier = replace(settings, features=subset).fit(Examples(rows, examples.labels))
        changed: dict[str, Any] = {stage: replace(getattr(stages, stage), classifier=classifier)}
        results[name] = measure.counts(replace(stages, **changed), held_out)
    return results
