"""Parsing a sentence far longer than any that the network learned from.

Such a sentence is mostly lists. Without them, the rest parses as an ordinary sentence, and each
list goes back inside the phrase that it follows.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from crfdisc.core.connectives import COORDINATING, HEADS
from crfdisc.core.tree import FINITE_TAGS, Bracket, Parse
from crfdisc.syntax.parser import Parsed

LONG = 150  # words

_LINKS = HEADS - COORDINATING - {"for", "as"} | {"but", "so"}


def reparsed(first: Parsed, parse: Callable[[list[list[str]]], Iterable[Parsed]]) -> Parsed:
    """Improve on a first parse, whose tags show where the clauses are."""
    words = first[0].words
    kept = _frame(first[0])
    if len(kept) == len(words):
        return first
    places = [*kept, len(words)]
    lists = [range(a + 1, b) for a, b in pairwise(places) if b > a + 1]
    parts: list[Sequence[int]] = [kept, *lists]
    tags, vectors, brackets = list(first[0].tags), np.empty_like(first[1]), []
    for part, (own, rows) in zip(parts, parse([[words[n] for n in x] for x in parts]), strict=True):
        vectors[list(part)] = rows
        for index, tag in zip(part, own.tags, strict=True):
            tags[index] = tag
        edges = places if part is kept else [*part, part[-1] + 1]
        brackets += [] if part is kept else [Bracket(edges[0], edges[-1], "UCP")]
        brackets += [Bracket(edges[a], edges[b], label) for a, b, label in own.brackets]
    return Parse(words, tags, sorted(brackets, key=lambda x: (x.start, -x.end))), vectors


def _frame(parse: Parse) -> list[int]:
    """Keep the stretches between commas that hold a finite verb or a link, and their neighbours."""
    words, stretch, numbers = [word.lower() for word in parse.words], 0, []
    for word in words:
        stretch += word in (",", ";")
        numbers.append(stretch)
    needed = {0, stretch} | {
        number
        for number, word, tag in zip(numbers, words, parse.tags, strict=True)
        if tag in FINITE_TAGS or word in _LINKS
    }
    return [n for n, own in enumerate(numbers) if own in needed or own + 1 in needed]
