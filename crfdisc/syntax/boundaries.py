"""The places where a sentence may end, and a small network that decides on each."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crfdisc.core.document import Token
from crfdisc.core.reporting import SAYING
from crfdisc.core.vocabulary import LOWER, starts_a_word, usual_cases
from crfdisc.core.words import plain_form
from crfdisc.learners.rows import Encoding, Floats, Row
from crfdisc.syntax.tokens import ABBREVIATIONS, TITLES

WEIGHTS = Path(__file__).with_name("boundaries.npz")

_STOP = re.compile(r"[.?!\u3002\uff01\uff1f\u0964\u061f]+")
_EMOJI = re.compile(r"[\u2600-\u27bf\U0001f000-\U0001faff].*|[:;]-?[()DP]")
_NOTE_NUMBER = re.compile(r"[\d\u00b2\u00b3\u00b9\u2070-\u2079]{1,3}(?:,\d{1,3})*|[*\u2020\u2021]+")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d[a-z]?")
_NOTE_WORDS = frozenset({"citation", "note", "nb", "edit", "needed"})
_OPENERS = frozenset(
    """A After Although An And As At But Even For He Her His However If In It Its Most On Our She
    So Some That The Their Then There These They This We When While You""".split()
)
_CLOSERS = {"(": ")", "[": "]"}
_SPEECH = SAYING | {"ask", "asks", "asked", "called", "cried", "shouted", "whispered"}
_LONGEST_CITATION, _LONGEST_ASIDE = 25, 60


class Boundary(NamedTuple):
    """A sentence may end with the token `mark`, and the next one start at `following`.

    Between them lie closing quotes and brackets, and then the `notes`: citations and the like.
    """

    mark: int
    following: int
    notes: Sequence[int]


class Paragraph:
    """Tokens between two certain boundaries."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.forms = [plain_form(token.text) for token in tokens]

    def form(self, index: int) -> str:
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def clings(self, index: int) -> bool:
        """Say whether a token follows the one before with no space."""
        return (
            0 < index < len(self.tokens) and self.tokens[index].start == self.tokens[index - 1].end
        )

    def boundaries(self) -> Iterator[Boundary]:
        """Yield each stop, each emoji, and each common word that has a capital for no reason."""
        index, cases = 0, usual_cases()
        while index < len(self.forms):
            form, following = self.forms[index], self.form(index + 1)
            if not form.isalnum() and (form[-1] == "." or _STOP.match(form) or _EMOJI.match(form)):
                yield (found := self._past_trailers(index))
                index = found.following
                continue
            capital = following.istitle() and cases.get(following.lower()) == LOWER
            if (
                capital
                and (form[-1].isalnum() or form in ":)\u2014\u2013")
                and not self.clings(index + 1)
            ):
                yield Boundary(index, index + 1, ())
            index += 1

    def _past_trailers(self, mark: int) -> Boundary:
        index, notes = mark + 1, list[int]()
        while form := self.form(index):
            if form in ")]}" or _EMOJI.match(form) or (form in "\"'" and self._closes(index)):
                index += 1
            elif (end := self._note_end(index)) and self.form(end) not in (".", ","):
                notes += range(index, end)
                index = end
            else:
                break
        return Boundary(mark, index, notes)

    def _closes(self, quote: int) -> bool:
        if self.clings(quote) or self.clings(quote + 1):
            return self.clings(quote)
        return self.forms[max(0, quote - 200) : quote].count(self.forms[quote]) % 2 == 1

    def _note_end(self, index: int) -> int | None:
        """Find the end of a footnote's number, of `[3, 5]` or `[a]`, or of `(Hale, 2004)`."""
        form, ahead = self.forms[index], self.forms[index + 1 : index + _LONGEST_CITATION]
        after_a_word = self.form(index - 2).lower() in usual_cases() or self.form(index - 2) == ")"
        spaced = after_a_word and len(form) < 3 and self.form(index + 1) in _OPENERS
        if (self.clings(index) or spaced) and _NOTE_NUMBER.fullmatch(form):
            while self.form(index + 1) in ("-", "\u2013") and self.form(index + 2).isdigit():
                index += 2
            return None if self.clings(index + 1) else index + 1
        if _CLOSERS.get(form) not in ahead:
            return None
        inside = ahead[: ahead.index(_CLOSERS[form])]
        words = [word for word in inside if word.isalpha() and word.islower() and len(word) > 3]
        dated = any(map(_YEAR.fullmatch, inside)) and len(words) < 2 and inside[-1] != "."
        labelled = form == "[" and (
            _NOTE_WORDS.intersection(inside) or not any(x.isalpha() and len(x) > 1 for x in inside)
        )
        return index + len(inside) + 2 if dated or labelled else None

    def in_an_aside(self, start: int, boundary: Boundary) -> bool:
        """Say whether a bracket that opened inside the sentence is still open, and closes soon."""
        place = boundary.following
        before = self.forms[max(start + 1, place - _LONGEST_ASIDE) : place]
        if before.count("(") <= before.count(")"):
            return False
        after = self.forms[place : place + _LONGEST_ASIDE]
        return next((form for form in after if form in "()"), "") == ")"

    def row(self, boundary: Boundary) -> Row:
        mark, following, notes = boundary
        form = self.forms[mark]
        stop = bool(_STOP.fullmatch(form) or _EMOJI.match(form))
        last = mark - stop
        word, stem = self.form(last), self.form(last).lower().removesuffix(".")
        opening = following + (self.form(following) in ("(", "[", '"', "'"))
        row = {
            "mark": "emoji" if _EMOJI.match(form) else form[:3] if stop else _shape(form[-1]),
            "spaces": f"{self.clings(mark) or not stop} {self.clings(following)}",
            "trailers": "".join(x for x in self.forms[mark + 1 : following] if x in "\"')")[:2],
            "notes": str(bool(notes)),
            "listed": "title" if stem in TITLES else str(stem in ABBREVIATIONS),
            "length": str(min(len(stem), 7)),
            "opens a word": str(starts_a_word(stem)),
            "vowels": str(bool(re.search("[aeiouy]", stem[1:]))),
            "opener": self.form(following) if opening > following else "",
            "usual opener": str(self.form(opening) in _OPENERS),
            "speech": str(not _SPEECH.isdisjoint(self.forms[following : following + 3])),
            "casual": f"{self.forms[0].islower()} {self._lower_case_starts(mark)}",
            "words before": str(self._words_to_a_stop(last, -1)),
            "words after": str(self._words_to_a_stop(opening, 1)),
        }
        near = {"second last": self.form(last - 1), "last": word.removesuffix(".")}
        near |= {"next": self.form(opening), "second next": self.form(opening + 1)}
        for name, each in near.items():
            kind = f"{_shape(each)} {usual_cases().get(each.lower(), 'unknown')}"
            row |= {name: each.lower(), f"{name} kind": kind, f"{name} shape": _shape(each)}
        return row

    def _words_to_a_stop(self, index: int, step: int) -> int:
        counts = (n for n in range(6) if self.form(index + step * n) in ("", ".", "?", "!"))
        return next(counts, 6)

    def _lower_case_starts(self, mark: int) -> bool:
        """Say whether the writer goes on in lower case after other stops nearby."""
        stops = self._stops_before_lower_case
        nearby = stops[bisect_left(stops, mark - 50) : bisect_left(stops, mark + 50)]
        return any(n != mark for n in nearby)

    @cached_property
    def _stops_before_lower_case(self) -> list[int]:
        stops = (n for n, form in enumerate(self.forms) if form == ".")
        return [n for n in stops if len(self.form(n - 1)) > 5 and self.form(n + 1).islower()]


@lru_cache(maxsize=10_000)
def _shape(form: str) -> str:
    """Write `Fig` as `Aa`, `S2` as `A9` and `U.S` as `A.A`."""
    classes = (
        "A" if c.isupper() else "a" if c.isalpha() else "9" if c.isdigit() else c for c in form[:12]
    )
    squeezed = re.sub(r"(.)\1+", r"\1", "".join(classes))[:4]
    return f"{squeezed}1" if len(form) == 1 else squeezed


@dataclass(frozen=True)
class BoundaryModel:
    """A perceptron with one hidden layer. The last item of `output` is its bias."""

    encoding: Encoding
    hidden: Floats
    output: Floats

    def ends(self, rows: Sequence[Row]) -> list[bool]:
        if not rows:
            return []
        units = np.maximum(0, self.encoding.multiply(rows, self.hidden))
        return list(((units * self.output[:-1]).sum(axis=1) + self.output[-1] > 0).tolist())

    def save(self, path: Path) -> None:
        columns = np.frombuffer("\n".join(self.encoding.columns).encode(), np.uint8)
        hidden = self.hidden.astype(np.float16)
        np.savez_compressed(path, columns=columns, hidden=hidden, output=self.output)


@cache
def boundary_model() -> BoundaryModel:
    with np.load(WEIGHTS) as arrays:
        columns = arrays["columns"].tobytes().decode().split("\n")
        hidden = arrays["hidden"].astype(np.float32)  # numpy is slow at half precision
        return BoundaryModel(Encoding(columns, []), hidden, arrays["output"])
