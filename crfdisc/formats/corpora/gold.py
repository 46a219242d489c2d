"""Turning a corpus's rows into sound relations, and counting what is skipped."""

import logging
from collections import Counter
from collections.abc import Iterable

from crfdisc.core.annotation import Record
from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, Relation, RelationType, Span
from crfdisc.core.senses import respell

logger = logging.getLogger(__name__)

_TYPES = {kind.lower(): kind for kind in RelationType}
_SIGNALLED = (RelationType.EXPLICIT, RelationType.ALTLEX, RelationType.ALTLEXC)
TYPE_NAMES = frozenset({*_TYPES, "norel"})


class Skipped(Counter[str]):
    """What a reader left out, by reason."""

    def warn(self, source: object) -> None:
        if self:
            reasons = ", ".join(f"{reason} ({count})" for reason, count in sorted(self.items()))
            logger.warning("%s: skipped %s", source, reasons)


def gold_relations(
    document: Document, records: Iterable[Record], skipped: Skipped
) -> tuple[Relation, ...]:
    """Keep the usable rows, and merge those that differ only in sense."""
    merged: dict[tuple[RelationType, Indices, Indices, Indices], dict[str, None]] = {}
    for record in records:
        kind = _TYPES.get(record.type.lower())
        senses = [sense for sense in map(respell, record.senses) if sense not in ("", "NoRel")]
        if not senses and kind in (RelationType.ENTREL, RelationType.HYPOPHORA):
            senses = [kind.value]
        connective = record.connective.indices if kind in _SIGNALLED else ()
        arg1, arg2 = record.arg1.indices, record.arg2.indices
        if kind is None:
            skipped["NoRel rows"] += 1
        elif not senses:
            skipped["rows without a sense"] += 1
        elif kind is RelationType.EXPLICIT and not connective:
            skipped["explicit rows without a connective"] += 1
        elif not arg1 or not arg2:
            skipped["rows with an empty argument"] += 1
        elif not set(arg1).isdisjoint(arg2):
            skipped["rows with overlapping arguments"] += 1
        else:
            merged.setdefault((kind, connective, arg1, arg2), {}).update(dict.fromkeys(senses))
    return tuple(
        Relation(
            kind,
            Span(document, connective) if connective else None,
            Span(document, arg1),
            Span(document, arg2),
            tuple(senses),
        )
        for (kind, connective, arg1, arg2), senses in merged.items()
    )
