"""Spans and the discourse relations made of them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from crfdisc.core.connectives import head_of
from crfdisc.core.document import Document, Token
from crfdisc.core.errors import InputError
from crfdisc.core.pickling import loads_older_pickles
from crfdisc.core.roles import role_names

Indices = tuple[int, ...]
"""Ascending document token indices."""


class RelationType(StrEnum):
    EXPLICIT = "Explicit"
    IMPLICIT = "Implicit"
    ENTREL = "EntRel"
    ALTLEX = "AltLex"
    ALTLEXC = "AltLexC"
    HYPOPHORA = "Hypophora"


@dataclass(frozen=True, slots=True, repr=False)
class Span:
    """Some tokens of a document, possibly with gaps."""

    document: Document = field(hash=False)
    indices: Indices

    def __post_init__(self) -> None:
        indices, count = self.indices, len(self.document.tokens)
        ascending = all(a < b for a, b in pairwise(indices))
        if not (indices and ascending and indices[0] >= 0 and indices[-1] < count):
            raise InputError(
                f"{self.document.id}: {list(indices[:8])} is not a span; "
                f"give ascending token indices from 0 to {count - 1}"
            )

    @property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(self.document.tokens[index] for index in self.indices)

    @property
    def char_spans(self) -> tuple[tuple[int, int], ...]:
        """Half-open offsets into `Document.text`, one pair for each unbroken piece."""
        tokens = self.document.tokens
        return tuple((tokens[run[0]].start, tokens[run[-1]].end) for run in runs(self.indices))

    @property
    def text(self) -> str:
        """The pieces of the text, joined by one space."""
        return " ".join(self.document.text[start:end] for start, end in self.char_spans)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Span({self.text!r})"


@dataclass(frozen=True, slots=True)
class Attribution:
    """Who said or thought something, and the words that show it. `denied` means it is rejected."""

    source: Span | None
    cue: Span
    denied: bool = False


@loads_older_pickles
@dataclass(frozen=True, slots=True)
class Relation:
    """A discourse relation.

    `confidence` estimates the chance that all its spans are right, and `sense_confidence` that
    it exists with this sense. `attribution` is None where the writer asserts the relation. An
    argument has one of its own if that was trimmed from it: "Rents rose, *she said*. But...".
    """

    type: RelationType
    connective: Span | None
    arg1: Span
    arg2: Span
    senses: tuple[str, ...]
    confidence: float | None = None
    attribution: Attribution | None = None
    sense_confidence: float | None = None
    arg1_attribution: Attribution | None = None
    arg2_attribution: Attribution | None = None

    @property
    def roles(self) -> Mapping[str, Span]:
        """The arguments under plain names, such as cause and effect; none if symmetric."""
        names = role_names(self.sense, self.head)
        return dict(zip(names, (self.arg1, self.arg2), strict=False))

    @property
    def sense(self) -> str:
        return self.senses[0]

    @property
    def head(self) -> str | None:
        """The connective in lower case, without modifiers: 'after' for 'two days after'."""
        if self.connective is None:
            return None
        words = [self.connective.document.words[index] for index in self.connective.indices]
        return " ".join(words[position] for position in head_of(words))


def sentence_number(relation: Relation) -> int:
    """Number, from 1, the sentence in which Arg2 starts."""
    return relation.arg2.document.sentence_numbers[relation.arg2.indices[0]] + 1


def runs(indices: Sequence[int]) -> Iterator[range]:
    """Split ascending indices where they skip."""
    if indices and indices[-1] - indices[0] < len(indices):
        yield range(indices[0], indices[-1] + 1)
        return
    first = 0
    for position, index in enumerate(indices):
        if position + 1 == len(indices) or indices[position + 1] != index + 1:
            yield range(indices[first], index + 1)
            first = position + 1


def tidy(document: Document, indices: Iterable[int], without: Sequence[int] = ()) -> Indices:
    """Shape tokens as a PDTB argument: punctuation belongs only between two of its words.

    The tokens `without`, such as the connective's, never belong.
    """
    is_word = document.is_word
    kept: list[int] = []
    for index in sorted({index for index in indices if is_word[index]}):
        if kept and kept[-1] + 1 < index and not any(is_word[kept[-1] + 1 : index]):
            kept += range(kept[-1] + 1, index)
        kept.append(index)
    return tuple(kept if set(without).isdisjoint(kept) else (n for n in kept if n not in without))


def tokens_within(document: Document, char_spans: Iterable[tuple[int, int]]) -> Indices:
    """Find the tokens that overlap half-open character offsets."""
    tokens, found = document.tokens, set()
    for start, end in char_spans:
        index = bisect_right(tokens, start, key=lambda token: token.end)
        while index < len(tokens) and tokens[index].start < end:
            found.add(index)
            index += 1
    return tuple(sorted(found))
