"""Choosing the gold documents to learn from, or to score on."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError, unknown_name
from crfdisc.core.senses import KNOWN_SENSES
from crfdisc.formats.corpora import pdtb2
from crfdisc.formats.reading import has_splits, read_corpus
from crfdisc.formats.shapes import CORPUS_SHAPES, shape_of
from crfdisc.syntax.sentences import split_at

Corpus = str | PathLike[str] | Iterable[Annotation]
"""A corpus folder, or documents that `read` returned."""
Corpora = Corpus | Iterable[Corpus]

logger = logging.getLogger(__name__)


def corpus_folder(name: str | PathLike[str]) -> Path:
    """The PDTB-2's table stands for its folder, which also holds the texts."""
    path = Path(name)
    return path.parent if path.name.lower() == pdtb2.CSV else path


def gold_corpus(
    corpus: Corpus, split: str | None, usual_split: str, exclude_genres: Iterable[str] = ()
) -> list[Annotation]:
    """Read gold relations. Where a corpus has splits and none is named, take the usual one."""
    if isinstance(corpus, str | PathLike):
        folder = corpus_folder(corpus)
        shape = shape_of(folder)
        if shape not in CORPUS_SHAPES:
            fault = "not a corpus" if folder.exists() else "no such folder"
            raise InputError(
                f"{folder}: {fault}; give a GUM checkout, a CoNLL folder, "
                f"or a folder with raw/ beside ann/, gold/ or {pdtb2.CSV}"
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


def training_corpus(
    corpora: Corpora, split: str | None, exclude_genres: Iterable[str] = ()
) -> list[Annotation]:
    """Read one corpus or several, and warn of senses that look misspelt."""
    given = [corpora] if isinstance(corpora, str | PathLike) else list(corpora)
    documents: list[Annotation] = []
    for each in given:
        documents += [each] if isinstance(each, Annotation) else gold_corpus(each, split, "train")
    uses = Counter(sense for gold in documents for relation in gold for sense in relation.senses)
    for sense in sorted(uses.keys() - KNOWN_SENSES):
        usual = KNOWN_SENSES | {other for other in uses if uses[other] >= 5 * uses[sense]}
        if near := sorted(other for other in usual if _one_letter_apart(sense, other)):
            logger.warning(
                "the sense '%s' will be learned as it is; did you mean '%s'?", sense, near[0]
            )
    return gold_corpus(documents, None, "all", exclude_genres)


def _one_letter_apart(first: str, second: str) -> bool:
    """Allow one letter to be added, dropped or changed, or two to be swapped."""
    shortened = ({x, *(x[:n] + x[n + 1 :] for n in range(len(x)))} for x in (first, second))
    return bool(set.intersection(*shortened))


def fingerprints(corpus: Iterable[Annotation]) -> str:
    """Mark each text by its letters, however it is spaced or named."""
    letters = ("".join(filter(str.isalnum, gold.document.text)) for gold in corpus)
    return " ".join(hashlib.sha256(each.encode()).hexdigest()[:10] for each in letters)


def describe(corpus: Sequence[Annotation]) -> dict[str, Any]:
    return {
        "documents": len(corpus),
        "tokens": sum(len(gold.document.tokens) for gold in corpus),
        "relations": sum(map(len, corpus)),
        "explicit_relations": sum(1 for gold in corpus for _ in gold.explicit()),
        "genres": sorted({gold.genre for gold in corpus} - {""}),
    }
