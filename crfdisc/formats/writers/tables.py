"""Relations and their counts as CSV or TSV."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from crfdisc.core.annotation import Annotation, Extent
from crfdisc.formats.escaping import cell

RELATION_COLUMNS = (
    "document", "sentence", "type", "connective", "arg1", "arg2", "sense", "confidence",
    "connective_offsets", "arg1_offsets", "arg2_offsets",
)  # fmt: skip
SUMMARY_COLUMNS = ("document", "words", "kind", "name", "count", "per_1000_words")

Cells = Sequence[str | float | None]


def write(rows: Iterable[Cells], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    writer.writerows([cell(x) if isinstance(x, str) else x for x in row] for row in rows)
    return buffer.getvalue()


def relation_rows(annotation: Annotation) -> Iterator[Cells]:
    document = annotation.document
    for relation in annotation:
        extents = list(map(Extent.of, (relation.connective, relation.arg1, relation.arg2)))
        yield (
            document.id,
            document.sentence_numbers[relation.arg2.indices[0]] + 1,
            relation.type,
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
