"""The documents of any input, as a list."""

from os import PathLike
from pathlib import Path

from crfdisc.batch.inputs import Reader
from crfdisc.core.annotation import Annotation
from crfdisc.formats.corpora import conll
from crfdisc.formats.files import child
from crfdisc.formats.reading import read_corpus
from crfdisc.formats.shapes import CORPUS_SHAPES, Shape, shape_of
from crfdisc.syntax.sentences import split_at


def read(
    path: str | PathLike[str],
    *,
    split: str | None = None,
    shape: Shape | None = None,
    encoding: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    sheet: str | None = None,
) -> list[Annotation]:
    """Read any input that `crfdisc segment` takes. A corpus comes with its gold relations.

    Args:
        split: "train", "dev" or "test", for GUM or WSJ pipe files. The default is everything.
        shape: Overrides the format that the path suggests, like `--from`.
        sheet: The sheet of a workbook, if several have the column `text_field`.
    """
    path = Path(path)
    found = shape or shape_of(path)
    if found in CORPUS_SHAPES and (found != "conll" or child(path, *conll.RELATIONS)):
        return read_corpus(path, found, split, split_at)
    reader = Reader(
        shape=shape, encoding=encoding, text_field=text_field, id_field=id_field, sheet=sheet
    )
    return [Annotation(each.read()) for each in reader.inputs([path])]
