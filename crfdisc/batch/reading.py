"""The documents of any input, as a list."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from crfdisc.batch.inputs import Reader
from crfdisc.core.annotation import Annotation
from crfdisc.formats.corpora import conll
from crfdisc.formats.files import child
from crfdisc.formats.reading import read_corpus
from crfdisc.formats.saved_run import SavedRun
from crfdisc.formats.shapes import CORPUS_SHAPES, Shape, shape_of
from crfdisc.formats.writers.tables import data_frame
from crfdisc.pipeline.analysis import Analysis
from crfdisc.syntax.sentences import split_at

if TYPE_CHECKING:
    import pandas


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
    """Read any input that `crfdisc segment` takes. A corpus comes with its gold relations,
    and a saved run with those that were found.

    Args:
        split: "train", "dev" or "test", for GUM or WSJ pipe files. The default is everything.
        shape: Overrides the format that the path suggests, like `--from`.
        sheet: The sheet of a workbook, if several have the column `text_field`.
    """
    path = Path(path)
    found = shape or shape_of(path)
    if found == "run":
        return [Analysis(x.document, x.relations, columns=x.columns) for x in SavedRun(path)]
    if found in CORPUS_SHAPES and (found != "conll" or child(path, *conll.RELATIONS)):
        return read_corpus(path, found, split, split_at)
    reader = Reader(
        shape=shape, encoding=encoding, text_field=text_field, id_field=id_field, sheet=sheet
    )
    return [Annotation(each.read(), columns=each.columns) for each in reader.inputs([path])]


def to_pandas(source: str | PathLike[str] | Iterable[Annotation]) -> "pandas.DataFrame":
    """Make one row for each relation of a saved run, or of some analyses."""
    return data_frame(SavedRun(Path(source)) if isinstance(source, str | PathLike) else source)
