"""Reading a corpus folder of any shape."""

import logging
from pathlib import Path

from crfdisc.core.annotation import Annotation
from crfdisc.formats.corpora import conll, gum, pipes
from crfdisc.formats.corpora.gold import Skipped
from crfdisc.formats.files import child
from crfdisc.formats.shapes import Shape, shape_of

logger = logging.getLogger(__name__)


def has_splits(folder: Path) -> bool:
    shape = shape_of(folder)
    if shape == "gum":
        return child(folder, "splits.md") is not None
    return shape == "pipe" and pipes.has_splits(folder)


def read_corpus(
    folder: Path, shape: Shape | None, split: str | None, splitter: pipes.Splitter
) -> list[Annotation]:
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
        corpus = list(pipes.read_corpus(folder, split, splitter, skipped))
    skipped.warn(folder)
    return corpus
