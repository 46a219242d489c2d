"""Choosing the gold documents to learn from, or to score on."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError, unknown_name
from crfdisc.formats.reading import has_splits, read_corpus
from crfdisc.formats.shapes import CORPUS_SHAPES, shape_of
from crfdisc.syntax.sentences import split_at

Corpus = str | PathLike[str] | Iterable[Annotation]
"""A corpus folder, or documents that `read` returned."""


def gold_corpus(
    corpus: Corpus, split: str | None, usual_split: str, exclude_genres: Iterable[str] = ()
) -> list[Annotation]:
    """Read gold relations. Where a corpus has splits and none is named, take the usual one."""
    if isinstance(corpus, str | PathLike):
        folder = Path(corpus)
        shape = shape_of(folder)
        if shape not in CORPUS_SHAPES:
            fault = "not a corpus" if folder.exists() else "no such folder"
            raise InputError(
                f"{folder}: {fault}; give a GUM checkout, a CoNLL folder, "
                "or a folder with raw/ beside ann/ or gold/"
            )
        corpus = read_corpus(
            folder, shape, split or (usual_split if has_splits(folder) else None), split_at
        )
    documents = list(corpus)
    genres = {gold.genre.lower() for gold in documents}
    unwanted = {genre.strip().lower().replace("wikihow", "whow") for genre in exclude_genres}
    for genre in sorted(unwanted - genres):
        raise unknown_name("genre", genre, genres - {""} or ["none: only GUM has genres"])
    return [gold for gold in documents if gold.genre.lower() not in unwanted]
