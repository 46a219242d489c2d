"""Relations as sets of comparable units."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from crfdisc.core.annotation import Extent, Record
from crfdisc.core.connectives import head_of
from crfdisc.core.document import Document
from crfdisc.core.errors import InputError
from crfdisc.core.relation import RelationType, tokens_within

Units = frozenset[Hashable]

_LETTERS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


class Item(NamedTuple):
    """A relation ready for matching. `head` is the part of the connective that must be found."""

    record: Record
    connective: Units
    head: Units
    arg1: Units
    arg2: Units
    senses: tuple[str, ...]

    @property
    def explicit(self) -> bool:
        return self.record.type == RelationType.EXPLICIT


def itemise(records: Sequence[Record], document: Document | None, *, letters: bool) -> list[Item]:
    """Measure spans against the gold document's tokens.

    With `letters`, a unit is the stretch of a token's letters and digits that a span covers,
    so punctuation and tokenisation do not count. Otherwise, or with no document, it is a token.
    """
    extents = [x for record in records for x in record.extents]
    by_offset = document is not None and all(_slices(document, extent) for extent in extents)

    def units(extent: Extent) -> Units:
        if document is None or not (letters or by_offset):
            return frozenset(extent.indices)
        spans = extent.char_spans if by_offset else _token_offsets(document, extent)
        return _letters(document, spans) if letters else frozenset(tokens_within(document, spans))

    items = []
    for record in records:
        connective = units(record.connective)
        head = connective if letters else _head(record.connective.text, connective)
        arg1, arg2 = units(record.arg1), units(record.arg2)
        items.append(Item(record, connective, head, arg1, arg2, record.senses))
    return items


def _slices(document: Document, extent: Extent) -> bool:
    """Say whether a span's offsets index this text, and not another rendering of its tokens."""
    if not extent.char_spans:
        return not extent.indices
    sliced = "".join(document.text[start:end] for start, end in extent.char_spans)
    return not extent.text or "".join(sliced.split()) == "".join(extent.text.split())


def _token_offsets(document: Document, extent: Extent) -> list[tuple[int, int]]:
    tokens = document.tokens
    if any(not 0 <= index < len(tokens) for index in extent.indices):
        raise InputError(
            f"{document.id}: a system span points outside the document's {len(tokens)} tokens; "
            "segment the gold corpus itself"
        )
    return [(tokens[index].start, tokens[index].end) for index in extent.indices]


def _letters(document: Document, spans: Sequence[tuple[int, int]]) -> Units:
    found = set()
    for start, end in spans:
        for index in tokens_within(document, [(start, end)]):
            token = document.tokens[index]
            if run := _LETTERS.search(document.text, max(start, token.start), min(end, token.end)):
                found.add(run.span())
    return frozenset(found or spans)  # a connective such as '&' has no letters


def _head(text: str, tokens: Units) -> Units:
    words, indices = text.lower().split(), sorted(tokens, key=hash)
    return frozenset(indices[n] for n in head_of(words)) if len(words) == len(indices) else tokens
