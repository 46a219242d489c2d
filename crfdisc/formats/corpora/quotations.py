"""Finding a person's words in a document again."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices

_GAP = re.compile(r"\[\s*(?:\.\.\.|\u2026)\s*\]|\.\.\.?|\u2026")
_WIDEST_GAP = 200  # tokens


def letters(text: str) -> str:
    """Keep what survives a spreadsheet and a hurried typist: no marks, spaces or case."""
    return re.sub(r"[^\w%$]|_", "", unicodedata.normalize("NFKC", text).casefold())


class Quoter:
    def __init__(self, document: Document) -> None:
        self._document = document
        spelt = [letters(token.text) for token in document.tokens]
        self._letters, offsets = "".join(spelt), [0, *accumulate(map(len, spelt))]
        self._starts = {offsets[n]: n for n, own in enumerate(spelt) if own}
        self._ends = {offsets[n + 1]: n + 1 for n, own in enumerate(spelt) if own}

    def find(self, words: str, *, loosely: bool = False) -> list[Indices]:
        """List each place of some words. Dots mark a gap; `loosely`, so may any space."""
        for pieces in ([words], _GAP.split(words), words.split() if loosely else []):
            if found := self._in_order([self._places(x) for x in pieces if letters(x)]):
                return found
        return []

    def _places(self, words: str) -> list[range]:
        wanted = letters(words)
        starts = (match.start() for match in re.finditer(f"(?={re.escape(wanted)})", self._letters))
        whole = (n for n in starts if n in self._starts and n + len(wanted) in self._ends)
        return [range(self._starts[n], self._ends[n + len(wanted)]) for n in whole]

    def _in_order(self, places: Sequence[list[range]]) -> list[Indices]:
        """Follow each first piece by the nearest of the others, and keep the tightest fits."""
        by_end: dict[int, Indices] = {}
        for first in places[0] if places else ():
            found = list(first)
            for later in places[1:]:
                following = later[bisect_right(later, found[-1], key=lambda x: x.start) :][:1]
                if not following or following[0].start - found[-1] > _WIDEST_GAP:
                    break
                found += following[0]
            else:
                by_end[found[-1]] = tuple(found)
        return list(by_end.values())

    def nearest(self, words: str, near: range) -> str:
        """Quote the stretch of some tokens that is most like the words."""
        tokens, size, matcher = (
            self._document.tokens,
            len(words.split()),
            SequenceMatcher(b=words.lower()),
        )

        def likeness(text: str) -> float:
            matcher.set_seq1(text.lower())
            return matcher.ratio()

        stretches = [
            self._document.text[tokens[start].start : tokens[end - 1].end]
            for start in near
            for end in range(start + max(1, size - 1), min(start + size + 3, near.stop + 1))
        ]
        wanted = set(words.lower().split())
        likely = sorted(stretches, key=lambda x: -len(wanted & set(x.lower().split())))[
            : 5000 // size
        ]
        return max(likely, key=likeness, default="")
