"""Readying a corpus for training: trees, word vectors, predicted trees and word classes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.progress import Progress
from crfdisc.core.relation import Span
from crfdisc.formats.vectors import read_clusters, read_vectors
from crfdisc.learners.rows import Floats
from crfdisc.model.recipe import Recipe
from crfdisc.syntax.parser import SyntaxModel
from crfdisc.syntax.preprocessing import Preprocessor, without_trees

REPARSE_NOISE = 0.1
WORD_CLASSES = 200

Syntax = Callable[[], SyntaxModel]


class TrainingSet(NamedTuple):
    """Documents with their trees and vectors. `reparsed` holds copies with predicted trees."""

    gold: Sequence[Annotation]
    reparsed: Sequence[Annotation] = ()
    model_labelled: Sequence[Annotation] = ()

    @property
    def both(self) -> list[Annotation]:
        return [*self.gold, *self.reparsed]

    @property
    def once(self) -> list[Annotation]:
        """Each text once, for the stages that hardly depend on its trees."""
        return [*self.gold, *self.model_labelled]

    def split(self, held: Collection[str]) -> tuple["TrainingSet", "TrainingSet"]:
        """Part the documents that are not `held` from those that are."""
        seen, unseen = (
            TrainingSet(*([x for x in part if (x.document.id in held) == side] for part in self))
            for side in (False, True)
        )
        return seen, unseen


def prepare(
    corpus: Sequence[Annotation],
    recipe: Recipe,
    syntax: Syntax,
    progress: Progress,
) -> TrainingSet:
    """Supply what the stages need and, if the recipe asks, copies with predicted trees.

    The parser may have memorised these very sentences, so it reads them through noise.
    """
    preprocess = Preprocessor(syntax, recipe.uses_encoder)
    noisy = replace(preprocess, noise=REPARSE_NOISE)
    completed, reparsed = [], []
    for number, gold in enumerate(corpus):
        progress("Parsing the corpus", number, len(corpus))
        completed.append(moved_onto(preprocess(gold.document), gold))
        if recipe.training["reparse"] and any(s.root for s in gold.document.sentences):
            reparsed.append(moved_onto(noisy(without_trees(gold.document)), gold))
    return TrainingSet(completed, reparsed)


def moved_onto(document: Document, gold: Annotation) -> Annotation:
    """Move relations onto another document with the same tokens."""
    relations = tuple(
        replace(
            relation,
            connective=relation.connective and Span(document, relation.connective.indices),
            arg1=Span(document, relation.arg1.indices),
            arg2=Span(document, relation.arg2.indices),
        )
        for relation in gold
    )
    return replace(gold, document=document, relations=relations)


def with_word_vectors(recipe: Recipe, syntax: Syntax) -> Recipe:
    """Tell each ConvNet where its first word vectors come from."""
    path = recipe.training["vectors"]

    def from_encoder(words: list[str]) -> Mapping[str, Floats]:
        return syntax().word_vectors(words)

    pretrained = {"pretrained": partial(read_vectors, Path(path)) if path else from_encoder}
    stages = {
        name: replace(each, learner={**each.learner, **pretrained})
        if each.method == "convnet"
        else each
        for name, each in recipe.stages.items()
    }
    return replace(recipe, stages=stages)


def word_clusters(corpus: Sequence[Annotation], recipe: Recipe, syntax: Syntax) -> dict[str, str]:
    """Read Brown clusters, or let k-means classes of the encoder's word vectors stand in."""
    if not recipe.uses("cluster_pairs"):
        return {}
    if recipe.training["clusters"]:
        return read_clusters(Path(recipe.training["clusters"]))
    from sklearn.cluster import KMeans

    words = sorted({word for gold in corpus for word in gold.document.words})
    vectors = np.array(list(syntax().word_vectors(words).values()))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    kmeans = KMeans(min(WORD_CLASSES, len(np.unique(vectors, axis=0))), max_iter=20, random_state=0)
    return dict(zip(words, map(str, kmeans.fit_predict(vectors)), strict=True))
