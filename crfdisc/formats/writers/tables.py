"""Relations as the rows of a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from crfdisc.core.annotation import Annotation, Extent
from crfdisc.core.document import Document
from crfdisc.core.errors import require_extra
from crfdisc.core.relation import Attribution, sentence_number
from crfdisc.formats.escaping import cell, one_line

if TYPE_CHECKING:
    import pandas

RELATION_COLUMNS = (
    "document", "sentence", "type", "connective", "arg1", "arg2", "sense", "confidence",
    "connective_offsets", "arg1_offsets", "arg2_offsets",
)  # fmt: skip
SUMMARY_COLUMNS = ("document", "words", "kind", "name", "count", "per_1000_words")
WIDE_COLUMNS = (
    *RELATION_COLUMNS, "head", "sense_confidence", "arg1_role", "arg2_role", "source", "cue",
    "denied", "arg1_source", "arg1_cue", "arg2_source", "arg2_cue", "sentence_text",
)  # fmt: skip
CONCORDANCE_COLUMNS = ("document", "sentence", "left", "connective", "right", "sense")
CONTEXT = 60  # characters

Cells = Sequence[str | float | None]


def write(rows: Iterable[Cells], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    writer.writerows([cell(x) if isinstance(x, str) else x for x in row] for row in rows)
    return buffer.getvalue()


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """Align the first `labels` columns left, and the numbers after them right."""

    def line(cells: Iterable[str]) -> str:
        escaped = (re.sub(r"([*|<\[\\`])", r"\\\1", one_line(text)) for text in cells)
        return f"| {' | '.join(escaped)} |\n"

    rule = ["---" if number < labels else "---:" for number in range(len(header))]
    return "".join(map(line, [header, rule, *rows]))


def relation_rows(annotation: Annotation) -> Iterator[Cells]:
    document = annotation.document
    for relation in annotation:
        extents = list(map(Extent.of, (relation.connective, relation.arg1, relation.arg2)))
        yield (
            document.id,
            sentence_number(relation),
            str(relation.type),
            *(extent.text for extent in extents),
            relation.sense,
            relation.confidence,
            # Two dots, since a spreadsheet reads 3-12 as a date.
            *(";".join(f"{a}..{b}" for a, b in extent.char_spans) for extent in extents),
        )


def summary_rows(annotation: Annotation) -> Iterator[Cells]:
    """Count all relations, each connective and each sense."""
    words = sum(annotation.document.is_word)
    tallies = {
        "total": Counter({"relations": len(annotation)}),
        "connective": Counter(filter(None, (relation.head for relation in annotation))),
        "sense": Counter(relation.sense for relation in annotation),
    }
    for kind, tally in tallies.items():
        for name, count in tally.most_common():
            yield (
                annotation.document.id,
                words,
                kind,
                name,
                count,
                round(1000 * count / (words or 1), 2),
            )


def wide_rows(annotation: Annotation) -> Iterator[dict[str, Any]]:
    """Add the roles, attributions and sentence, and then the document's own columns."""
    own = {f"document_{k}" if k in WIDE_COLUMNS else k: x for k, x in annotation.columns.items()}
    for relation, cells in zip(annotation, relation_rows(annotation), strict=True):
        said, *of_arguments = (
            relation.attribution,
            relation.arg1_attribution,
            relation.arg2_attribution,
        )
        more = [
            relation.head,
            relation.sense_confidence,
            *(relation.roles or (None, None)),
            *_attribution_cells(said),
            said and said.denied,
            *(cell for each in of_arguments for cell in _attribution_cells(each)),
            sentences_text(annotation.document, relation.arg2.indices[:1]),
        ]
        yield dict(zip(WIDE_COLUMNS, [*cells, *more], strict=True)) | own


def _attribution_cells(said: Attribution | None) -> tuple[str | None, str | None]:
    return (said.source.text if said.source else None, said.cue.text) if said else (None, None)


def sentences_text(document: Document, indices: Sequence[int]) -> str:
    """Quote the whole sentences from the first token's to the last one's."""
    first, last = document.sentence_of(min(indices)), document.sentence_of(max(indices))
    return document.text[first.tokens[0].start : last.tokens[-1].end]


def concordance_rows(annotation: Annotation) -> Iterator[Cells]:
    """Show the text on each side of a connective's first piece, or of where Arg2 starts."""
    text = annotation.document.text
    for relation in annotation:
        start, end = (relation.connective or relation.arg2).char_spans[0]
        end = end if relation.connective else start
        left, right = text[max(0, start - 2 * CONTEXT) : start], text[end : end + 2 * CONTEXT]
        yield (
            annotation.document.id,
            sentence_number(relation),
            " ".join(left.split())[-CONTEXT:],
            text[start:end] or f"({relation.type})",
            " ".join(right.split())[:CONTEXT],
            relation.sense,
        )


def concordance_lines(annotation: Annotation) -> str:
    """Line the connectives up, for a terminal."""
    rows = ([one_line(str(cell)) for cell in row] for row in concordance_rows(annotation))
    return "".join(
        f"{left:>{CONTEXT}}  {signal:^12}  {right:<{CONTEXT}}  {name}:{sentence}  {sense}\n"
        for name, sentence, left, signal, right, sense in rows
    )


def data_frame(annotations: Iterable[Annotation]) -> "pandas.DataFrame":
    require_extra("pandas", "pandas", purpose="to_pandas")
    import pandas

    rows = [row for annotation in annotations for row in wide_rows(annotation)]
    return pandas.DataFrame(rows) if rows else pandas.DataFrame(columns=list(WIDE_COLUMNS))
