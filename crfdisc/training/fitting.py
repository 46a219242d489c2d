"""Training a recipe's stages on a corpus."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, TypeVar

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError
from crfdisc.core.progress import Progress, silent
from crfdisc.features.candidates import Arguments
from crfdisc.model.recipe import Recipe
from crfdisc.model.stages import Stages
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.attributions import AttributionFinder, Voices
from crfdisc.stages.classifier import NoExamples
from crfdisc.stages.clauses import ClauseFinder, gold_arguments
from crfdisc.stages.connectives import ConnectiveFinder
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.links import LinkParser
from crfdisc.stages.pairs import PairFinder, PairSenseLabeller
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.rules import PositionClassifier
from crfdisc.stages.segmenter import Segmenter
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer
from crfdisc.training.calibration import with_calibrators
from crfdisc.training.derived import Deriver
from crfdisc.training.folds import calibration_fold, out_of_fold, with_predicted_links
from crfdisc.training.network import Network
from crfdisc.training.preparation import (
    Syntax,
    TrainingSet,
    prepare,
    with_word_vectors,
    word_clusters,
)

logger = logging.getLogger(__name__)
_Stage = TypeVar("_Stage")


@dataclass(frozen=True)
class Trainer:
    """Fits stages to documents that have their trees, and vectors if the recipe needs them."""

    recipe: Recipe
    clusters: dict[str, str]
    progress: Progress = silent

    @classmethod
    def set_up(
        cls, corpus: Sequence[Annotation], recipe: Recipe, syntax: Syntax, progress: Progress
    ) -> tuple["Trainer", TrainingSet]:
        data = prepare(corpus, recipe, syntax, progress)
        clusters = word_clusters(data.gold, recipe, syntax)
        return cls(with_word_vectors(recipe, syntax), clusters, progress), data

    def fit(self, data: TrainingSet) -> Stages:
        taught = {each.document.id for each in data.model_labelled}
        stages = {name: replace(x, model_labelled=taught) for name, x in self.recipe.stages.items()}
        trainer = replace(self, recipe=replace(self.recipe, stages=stages))
        return trainer._fit_non_explicit(trainer._fit_explicit(data), data)

    def calibrated(self, stages: Stages, data: TrainingSet, network: Network | None) -> Stages:
        """Train on most documents, and learn from the rest how often that model is right."""
        seen, held = data.split(calibration_fold(data.gold))
        try:
            if not held.gold or not any(next(gold.explicit(), None) for gold in seen.gold):
                raise NoExamples
            trial, corpus = self.fit(seen), held.both
            if network:
                trial = network.mixed_into(trial)
                corpus = [replace(x, document=network.encoder.read(x.document)) for x in corpus]
            return with_calibrators(stages, trial, corpus)
        except NoExamples:
            logger.warning("too few documents to calibrate: confidences are raw probabilities")
            return stages

    def _stage(self, name: str, fit: Callable[..., _Stage], *data: Any) -> _Stage | None:
        """Fit one stage, if the recipe has it and the corpus has examples for it."""
        names = list(self.recipe.stages)
        if name not in names or self.recipe.stages[name].method == "rules":
            return None
        self.progress(f"Training {name}", names.index(name), len(names))
        try:
            return fit(*data, self.recipe.stages[name])
        except NoExamples:
            logger.warning("the corpus has no examples for [%s], so that stage is left out", name)
            return None

    def _fit_explicit(self, data: TrainingSet) -> Stages:
        settings, both = self.recipe.stages, [*data.both, *data.model_labelled]
        cases, taught = (
            [x for gold in part for x in gold_arguments(gold, with_anchors="clauses" in settings)]
            for part in (data.both, data.model_labelled)
        )
        # CRFsuite cannot weigh examples, so it gets a sample: under twice as many as of the gold.
        cases += taught[:: len(taught) // len(cases) or 1] if cases else []
        connectives = self._stage("connectives", ConnectiveFinder.fit, both) if cases else None
        senses = self._stage("senses", SenseLabeller.fit, data.once) if connectives else None
        if not connectives or not senses:
            raise InputError(
                "the training set has no explicit relations; check the corpus, its split and genres"
            )
        stages = Stages(
            connectives,
            senses,
            position=self._stage("position", PositionClassifier.fit, cases),
            segmenter=self._stage("segmenter", Segmenter.fit, cases),
            antecedent=self._stage("antecedent", AntecedentRanker.fit, cases),
            attributions=AttributionFinder.fit(data.both, settings["attributions"])
            if "attributions" in settings
            else None,
        )
        refines = "ranker" in settings or "trimmer" in settings
        return self._fit_refiners(stages, cases) if refines else stages

    def _fit_refiners(self, stages: Stages, cases: Sequence[GoldArguments]) -> Stages:
        """The ranker and the trimmer mend the segmenter's errors on documents new to it."""
        settings = self.recipe.stages
        if stages.segmenter:
            count = settings["ranker"].options["proposals"] if "ranker" in settings else 1
            proposals = out_of_fold(cases, settings["segmenter"], count)
            stages = replace(
                stages, ranker=self._stage("ranker", ProposalRanker.fit, cases, proposals)
            )
        else:
            proposals = [stages.propose(case.connective) for case in cases]
        if "trimmer" not in settings:
            return stages
        derived = settings["trimmer"].options["derived"]
        lessons = trimming_lessons(stages, cases, stages.choose(proposals), derived=derived)
        return replace(stages, trimmer=self._stage("trimmer", Trimmer.fit, *lessons))

    def _fit_non_explicit(self, stages: Stages, data: TrainingSet) -> Stages:
        settings, corpus, links = self.recipe.stages, data.once, None
        linked = [replace(gold, links={}) for gold in corpus]
        if "links" in settings:
            try:
                linked = with_predicted_links(corpus, settings["links"])
                links = self._stage("links", LinkParser.fit, corpus)
            except NoExamples:
                logger.warning("the corpus has no discourse links, so their features are left out")
        return replace(
            stages,
            links=links,
            pairs=self._stage("pairs", PairFinder.fit, linked, self.clusters),
            pair_senses=self._stage("pair_senses", PairSenseLabeller.fit, linked, self.clusters),
            clauses=self._stage("clauses", ClauseFinder.fit, [*data.both, *data.model_labelled]),
            clusters=self.clusters,
            altlex="pairs" in settings and settings["pairs"].options["altlex"],
        )


def trimming_lessons(
    stages: Stages,
    cases: Sequence[GoldArguments],
    chosen: Sequence[Arguments | None],
    *,
    derived: bool,
) -> tuple[list[GoldArguments], list[tuple[Arguments, Voices] | None]]:
    """Pair the wanted arguments with the chosen. `derived` ones come from RST, if there is any."""
    derived = derived and any(case.gold.units for case in cases)
    targets, outputs = [], []
    for _, group in groupby(zip(cases, chosen, strict=True), lambda pair: id(pair[0].gold)):
        pairs = list(group)
        gold = pairs[0][0].gold
        if derived and not gold.units:
            continue
        derive, voices, explicit = (
            Deriver(gold),
            stages.voices(gold.document),
            dict(gold.explicit()),
        )
        for case, arguments in pairs:
            if derived and (relation := explicit.get(case.connective.indices)):
                arg1, arg2 = derive(relation, case.connective.indices)
                case = case._replace(arg1=arg1, arg2=arg2)
            elif derived:
                continue
            targets.append(case)
            outputs.append((arguments, voices) if arguments else None)
    return targets, outputs
