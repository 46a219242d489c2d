"""A sheet on which a person corrects relations by editing their words."""

from collections.abc import Iterable, Iterator

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.relation import Relation, RelationType, Span, sentence_number
from crfdisc.formats.corpora.jsonl import relation_id
from crfdisc.formats.writers.tables import Cells, sentences_text

COLUMNS = (
    "document",
    "sentence",
    "context",
    "type",
    "connective",
    "arg1",
    "arg2",
    "sense",
    "verdict",
    "key",
)
ACCEPT, REJECT = "accept", "reject"
GAP_MARK = "[...]"


def key_of(relation: Relation) -> str:
    """Start with a letter, so that no spreadsheet takes it for a number."""
    return f"r{relation_id(relation.arg1.document.id, Record.of(relation)):012x}"


def words_of(span: Span | None) -> str:
    pieces = (span.document.text[start:end] for start, end in span.char_spans) if span else ()
    return f" {GAP_MARK} ".join(pieces)


def review_rows(annotation: Annotation) -> Iterator[Cells]:
    """The context runs from Arg1's sentence, or the one before, to Arg2's."""
    document = annotation.document
    for relation in annotation:
        before = max(0, document.sentence_of(relation.arg2.indices[0]).start - 1)
        yield (
            document.id,
            sentence_number(relation),
            sentences_text(document, [before, *relation.arg1.indices, *relation.arg2.indices]),
            str(relation.type),
            *map(words_of, (relation.connective, relation.arg1, relation.arg2)),
            relation.sense,
            "",
            key_of(relation),
        )


def choices(senses: Iterable[str]) -> dict[str, list[str]]:
    return {
        "verdict": [ACCEPT, REJECT],
        "type": list(map(str, RelationType)),
        "sense": sorted(senses),
    }
