"""Relations as JSON Lines in CoNLL's layout, for gold and system files alike."""

import hashlib
import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Annotation, Extent, Record
from crfdisc.core.enclosures import in_scorer_convention
from crfdisc.core.errors import InputError
from crfdisc.core.relation import Attribution, RelationType
from crfdisc.core.senses import CONLL, map_sense
from crfdisc.formats.files import numbered_lines, parse_json, read_text

SPAN_KEYS = ("Connective", "Arg1", "Arg2")

_CONLL_TYPES: dict[str, str] = {
    RelationType.ALTLEXC: RelationType.ALTLEX,
    RelationType.HYPOPHORA: RelationType.IMPLICIT,
}
# The validator refuses coarse senses, so each takes the commonest CoNLL sense below it.
_CONLL_STAND_INS = {
    "Temporal": "Temporal.Asynchronous.Precedence",
    "Contingency": "Contingency.Cause.Reason",
    "Comparison": "Comparison.Contrast",
    "Expansion": "Expansion.Conjunction",
}


def relation_id(document_id: str, record: Record) -> int:
    """Make an ID that no other input or filter can change, so that runs can be joined."""
    key = json.dumps([document_id, record.type, *(extent.char_spans for extent in record.extents)])
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest())


def _span_object(extent: Extent) -> dict[str, Any]:
    return {
        "RawText": extent.text,
        "CharacterSpanList": list(map(list, extent.char_spans)),
        "TokenList": list(extent.indices),
    }


def _attribution_object(attribution: Attribution | None) -> dict[str, Any] | None:
    if attribution is None:
        return None
    return {
        "Source": _span_object(Extent.of(attribution.source)) if attribution.source else None,
        "Cue": _span_object(Extent.of(attribution.cue)),
        "Denied": attribution.denied,
    }


def to_object(document_id: str, record: Record) -> dict[str, Any]:
    spans = dict(zip(SPAN_KEYS, map(_span_object, record.extents), strict=True))
    return {
        "DocID": document_id,
        "ID": record.id,
        "Type": str(record.type),
        "Sense": list(record.senses),
        "Confidence": record.confidence,
        **spans,
    }


def records_of(annotation: Annotation) -> list[Record]:
    records = map(Record.of, annotation)
    return [each._replace(id=relation_id(annotation.document.id, each)) for each in records]


def objects(annotation: Annotation) -> list[dict[str, Any]]:
    return [
        to_object(annotation.document.id, record)
        | {
            "SenseConfidence": relation.sense_confidence,
            "Attribution": _attribution_object(relation.attribution),
            "Arg1Attribution": _attribution_object(relation.arg1_attribution),
            "Arg2Attribution": _attribution_object(relation.arg2_attribution),
        }
        for relation, record in zip(annotation, records_of(annotation), strict=True)
    ]


def lines(found: Iterable[dict[str, Any]]) -> str:
    """Write ASCII only, which also keeps terminal control codes inert."""
    return "".join(f"{json.dumps(each)}\n" for each in found)


def render(annotation: Annotation) -> str:
    return lines(objects(annotation))


def in_conll_terms(record: Record) -> Record | None:
    """Give a relation one of CoNLL's four types and 15 senses, or None if no sense fits."""
    sense = map_sense(record.senses[0], "conll")
    sense = sense if sense in CONLL else _CONLL_STAND_INS.get(sense.split(".")[0], "")
    kind = _CONLL_TYPES.get(record.type, record.type)
    return record._replace(type=kind, senses=(sense,)) if sense else None


def render_strict(annotation: Annotation) -> str:
    """Write only what the official validator accepts. Question-answer pairs have no sense there."""
    bare = Annotation(annotation.document, tuple(map(in_scorer_convention, annotation)))
    valid = filter(None, map(in_conll_terms, records_of(bare)))
    return lines(to_object(annotation.document.id, record) for record in valid)


def read_records(path: Path) -> dict[str, list[Record]]:
    """Group a file's relations by document."""
    documents: dict[str, list[Record]] = {}
    for number, line in numbered_lines(read_text(path)):
        found = parse_json(line, str(path), number)
        try:
            documents.setdefault(str(found["DocID"]).strip(), []).append(_record(found))
        except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            fault = f"no {error}" if isinstance(error, KeyError) else "a value of the wrong kind"
            raise InputError(
                f"{path}:{number}: {fault}; each line needs one relation with DocID, Type, "
                "Sense, Arg1 and Arg2, as segment --format jsonl writes"
            ) from error
    return documents


def _record(found: dict[str, Any]) -> Record:
    senses = [found["Sense"]] if isinstance(found["Sense"], str) else found["Sense"]
    kind, confidence = found["Type"].strip(), found.get("Confidence")
    return Record(
        next((known.value for known in RelationType if known.lower() == kind.lower()), kind),
        _extent(found.get("Connective") or {"TokenList": []}),
        _extent(found["Arg1"]),
        _extent(found["Arg2"]),
        tuple(sense.strip() for sense in senses),
        confidence if isinstance(confidence, int | float) and math.isfinite(confidence) else None,
        found.get("ID"),
    )


def _extent(span: dict[str, Any]) -> Extent:
    """A gold token is five numbers, the third being its index; a system token is that index."""
    offsets = tuple((int(start), int(end)) for start, end in span.get("CharacterSpanList", ()))
    tokens = span.get("TokenList", ()) if "CharacterSpanList" in span else span["TokenList"]
    indices = {int(token[2] if isinstance(token, list) else token) for token in tokens}
    # An implicit connective has text but no place in the document.
    text = str(span.get("RawText") or "") if offsets or indices else ""
    return Extent(tuple(sorted(indices)), offsets, text)
