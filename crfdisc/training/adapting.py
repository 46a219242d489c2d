"""Adapting a trained model to a small corpus, and checking whether that helped."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.progress import Progress, silent
from crfdisc.features.catalogue import Feature
from crfdisc.model.stages import Stages
from crfdisc.model.store import Location, checksum_of
from crfdisc.pipeline.analyser import Analyser
from crfdisc.pipeline.parser import Parser
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.training.corpora import Corpora, describe, fingerprints, training_corpus
from crfdisc.training.correction import corrected
from crfdisc.training.derived import derived_gold
from crfdisc.training.folds import deal
from crfdisc.training.preparation import TrainingSet, moved_onto

FOLDS = 5
MEASURES = ("connective", "both", "full")

logger = logging.getLogger(__name__)


def adapt(
    corpus: Corpora,
    model: Location = "default",
    *,
    split: str | None = None,
    cross_validate: bool = True,
    features: Iterable[Feature] = (),
    progress: Progress = silent,
) -> Parser:
    """Correct a model by a few documents. The result's `about` holds the figures.

    Args:
        corpus: A corpus folder, several, or documents from `read`.
        model: A shipped model's name, or a model folder.
        split: The default is "train" where the corpus has splits, and otherwise everything.
        cross_validate: Also score each document before, and after adapting on the others.
        features: The feature functions of your own that the model was trained with.
    """
    analyser, documents = Analyser.load(model, None, features), training_corpus(corpus, split)
    base, prepared = analyser.model, []
    for number, gold in enumerate(documents):
        progress("Parsing the corpus", number, len(documents))
        prepared.append(moved_onto(analyser.prepare(gold), gold))
    figures = _cross_validated(base.stages, prepared, progress) if cross_validate else None
    progress("Adapting", 0, 1)
    about = {
        **base.about,
        "name": f"{base.about.get('name', 'model')}-adapted",
        "adapted_from": {"model": str(model), "checksum": checksum_of(model)},
        "adaptations": [
            *base.about.get("adaptations", []),
            {"data": describe(documents), "f1": figures},
        ],
        "trained_on": f"{base.about.get('trained_on', '')} {fingerprints(documents)}".strip(),
    }
    return Parser(Analyser(replace(base, about=about, stages=corrected(base.stages, prepared))))


def _cross_validated(
    stages: Stages, corpus: Sequence[Annotation], progress: Progress
) -> dict[str, dict[str, float]] | None:
    """Give the explicit F1 of each measure, before and after."""
    folds = deal(corpus, FOLDS)
    if len(folds) < 2:
        logger.warning("one document is too few to tell whether adapting helps; add another")
        return None
    outputs: dict[str, dict[str, list[Record]]] = {"before": {}, "after": {}}
    for number, fold in enumerate(folds):
        progress("Cross-validating", number, len(folds))
        seen, held = TrainingSet(corpus).split(fold)
        for name, trial in (("before", stages), ("after", corrected(stages, seen.gold))):
            for document in (gold.document for gold in held.gold):
                found = trial.relations(document, trial.find(document, non_explicit=False))
                outputs[name][document.id] = list(map(Record.of, found))
    derived = stages.trimmer and stages.trimmer.derived
    truth = {x.document.id: Gold.of(derived_gold(x) if derived else x) for x in corpus}
    scores = {name: Scorer().score(truth, output) for name, output in outputs.items()}
    figures = {
        name: {m: round(x["explicit", m].f1, 4) for m in MEASURES} for name, x in scores.items()
    }
    if sum(figures["after"].values()) <= sum(figures["before"].values()):
        logger.warning("adapting did not help; keep the model you have, or correct more documents")
    return figures
