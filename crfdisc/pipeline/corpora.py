"""Reading corpora with their gold relations, and writing them in another format."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError, UsageError, unknown_name
from crfdisc.core.progress import Progress, silent
from crfdisc.formats import conll, gum, pipes
from crfdisc.formats.files import child, write_files
from crfdisc.formats.gold import Skipped
from crfdisc.pipeline.folder import replacing
from crfdisc.pipeline.inputs import CORPUS_SHAPES, Reader, Shape, shape_of
from crfdisc.pipeline.model import bundled_syntax
from crfdisc.syntax.complete import Completer
from crfdisc.syntax.sentences import split_at

Corpus = str | PathLike[str] | Iterable[Annotation]
"""A corpus folder, or documents that `read` returned."""

logger = logging.getLogger(__name__)


def read(
    path: str | PathLike[str],
    *,
    split: str | None = None,
    shape: Shape | None = None,
    encoding: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
) -> list[Annotation]:
    """Read any input that `crfdisc segment` takes. A corpus comes with its gold relations.

    Args:
        split: "train", "dev" or "test", for GUM or WSJ pipe files. The default is everything.
        shape: Overrides the format that the path suggests, like `--from`.
    """
    path = Path(path)
    shape = shape or shape_of(path)
    if shape in CORPUS_SHAPES and (shape != "conll" or child(path, *conll.RELATIONS)):
        return _read_gold(path, shape, split)
    reader = Reader(shape=shape, encoding=encoding, text_field=text_field, id_field=id_field)
    return [Annotation(found.read()) for found in reader.inputs([path])]


def has_splits(folder: Path) -> bool:
    shape = shape_of(folder)
    if shape == "gum":
        return child(folder, "splits.md") is not None
    return shape == "pipe" and pipes.has_splits(folder)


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
        corpus = _read_gold(folder, shape, split or (usual_split if has_splits(folder) else None))
    documents = list(corpus)
    genres = {gold.genre.lower() for gold in documents}
    unwanted = {genre.strip().lower().replace("wikihow", "whow") for genre in exclude_genres}
    for genre in sorted(unwanted - genres):
        raise unknown_name("genre", genre, genres - {""} or ["none: only GUM has genres"])
    return [gold for gold in documents if gold.genre.lower() not in unwanted]


def _read_gold(folder: Path, shape: Shape | None, split: str | None) -> list[Annotation]:
    split, skipped = None if split == "all" else split, Skipped()
    if split and not has_splits(folder):
        logger.warning("%s: has no splits, so all of it is read", folder)
        split = None
    if shape == "gum":
        files = gum.list_documents(folder, split, skipped)
        corpus = [gum.read_annotation(dep, const, skipped) for dep, const in files]
    elif shape == "conll":
        corpus = list(conll.read_corpus(folder, skipped))
    else:
        corpus = list(pipes.read_corpus(folder, split, split_at, skipped))
    skipped.warn(folder)
    return corpus


def convert(
    corpus: Sequence[Annotation],
    layout: Literal["conll", "pipe"],
    folder: Path,
    progress: Progress = silent,
) -> None:
    """Write a corpus to a new folder. The CoNLL layout gets trees where they are missing."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: already holds something; choose a new folder")
    files: Mapping[str, str]
    if layout == "pipe":
        files = {name: text for gold in corpus for name, text in pipes.files(gold).items()}
    else:
        complete, parsed = Completer(bundled_syntax), []
        for number, gold in enumerate(corpus):
            progress("Parsing the corpus", number, len(corpus))
            parsed.append(Annotation(complete(gold.document), gold.relations))
        files = conll.corpus_files(parsed)
    with replacing(folder) as fresh:
        write_files(fresh, files)
