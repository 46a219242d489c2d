"""From a corpus and a recipe to a parser."""

from collections.abc import Iterable
from pathlib import Path

from crfdisc.core.errors import require_extra
from crfdisc.core.progress import Progress, silent
from crfdisc.encoder.base import base_files
from crfdisc.features.catalogue import Feature
from crfdisc.model.folder import provenance
from crfdisc.model.recipe import RecipeSource, load_recipe
from crfdisc.model.store import Location, Model, bundled_syntax, load_syntax
from crfdisc.pipeline.analyser import Analyser
from crfdisc.pipeline.parser import Parser
from crfdisc.training.corpora import (
    Corpora,
    Corpus,
    describe,
    fingerprints,
    gold_corpus,
    training_corpus,
)
from crfdisc.training.fitting import Trainer
from crfdisc.training.network import train_networks
from crfdisc.training.preparation import Syntax, prepare


def train(
    corpus: Corpora,
    recipe: RecipeSource = "default",
    *,
    split: str | None = None,
    exclude_genres: Iterable[str] = (),
    explicit_only: bool = False,
    features: Iterable[Feature] = (),
    syntax: Location | None = None,
    model_labelled: Corpus | None = None,
    checkpoint: Location | None = None,
    progress: Progress = silent,
) -> Parser:
    """Train a recipe. The same corpus and recipe give the same model.

    Args:
        corpus: A corpus folder, several, or documents from `read`.
        recipe: "default", "large", "clac", "yoshida", a TOML file, or a mapping laid out like one.
        split: The default is "train" where the corpus has splits, and otherwise everything.
        exclude_genres: GUM genres to leave out.
        explicit_only: Leave out the stages for non-explicit relations.
        features: Feature functions of your own, which the recipe names.
        syntax: A folder from `train-syntax`, in place of the bundled parser and encoder.
        model_labelled: A corpus that a better model labelled, to learn from beside the gold.
        checkpoint: A file from which the training of a recipe's `[encoder]` can resume.
    """
    plan = load_recipe(recipe, features, explicit_only=explicit_only)
    if any(settings.method == "convnet" for settings in plan.stages.values()):
        otherwise = ", or train with --explicit-only"
        require_extra("neural", "torch", purpose="training a ConvNet", otherwise=otherwise)
    if plan.encoder:
        base_files(plan.encoder["base"])  # fail now, and not after the other stages
    progress("Reading the corpus", 0, 1)
    documents = training_corpus(corpus, split, exclude_genres)
    own = load_syntax(syntax) if syntax else None
    parsing: Syntax = (lambda: own) if own else bundled_syntax
    trainer, data = Trainer.set_up(documents, plan, parsing, progress)
    taught = gold_corpus(model_labelled, "all", "all") if model_labelled else []
    taught = list(prepare(taught, plan, parsing, progress).gold)
    stages, early, network = trainer.fit(data._replace(model_labelled=taught)), None, None
    if plan.encoder:
        early, network = train_networks(
            data.gold, plan, Path(checkpoint) if checkpoint else None, progress
        )
        stages = network.mixed_into(stages)
    if plan.training["calibrate"]:
        stages = trainer.calibrated(stages, data, early)
    about = {
        "name": plan.name,
        "recipe": plan.table,
        "training_data": describe(documents)
        | ({"model_labelled": describe(taught)} if taught else {}),
        "trained_on": fingerprints(documents),
        "libraries": provenance(),
    }
    encoder = parsing() if plan.uses_encoder else None
    return Parser(Analyser(Model(about, stages, encoder, network.encoder if network else None)))
