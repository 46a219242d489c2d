"""What a parser returns."""

from typing import TYPE_CHECKING, Any

from crfdisc.core.annotation import Annotation
from crfdisc.formats.corpora import jsonl
from crfdisc.formats.writers import html, text
from crfdisc.formats.writers.tables import data_frame

if TYPE_CHECKING:
    import pandas


class Analysis(Annotation):
    """A document with its tokens and trees, and the sequence of relations found in it."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """Lay the relations out as `--format jsonl` does."""
        return jsonl.objects(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """Make one flat row for each relation. This needs the `pandas` extra."""
        return data_frame([self])

    def to_html(self) -> str:
        """Write a self-contained page."""
        return html.page(self)

    def __str__(self) -> str:
        return text.render(self)

    def _repr_html_(self) -> str:
        return html.frame(self)
