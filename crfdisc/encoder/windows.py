"""A document as overlapping windows of word pieces."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer

from crfdisc.core.document import Document
from crfdisc.core.words import plain_form

WINDOW_PIECES = 200
CONTEXT_WORDS = 30
MAX_PIECES_PER_WORD = 6

# Spacing follows from the words alone, so that tokenised input reads like running text.
_CLINGING = re.compile(r"[.,;:!?%)\]]+|n't|'(?:s|m|d|re|ve|ll)", re.IGNORECASE)


class Window(NamedTuple):
    """The pieces of `tokens`, and the first piece of each. Those before `start` are context."""

    tokens: range
    start: int
    ids: list[int]
    firsts: list[int]


class WindowCutter:
    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._opening, self._paragraph, self._closing = self._tokenizer.encode("\n").ids
        self._tokenizer.encode_special_tokens = True  # "<s>" in a text is only text
        self._pieces = lru_cache(maxsize=50_000)(self._split)

    def _split(self, word: str) -> list[int]:
        form = plain_form(word[:100])
        spaced = form if _CLINGING.fullmatch(form) else f" {form}"
        ids: list[int] = self._tokenizer.encode(spaced, add_special_tokens=False).ids
        return ids[:MAX_PIECES_PER_WORD]

    def __call__(self, document: Document) -> Iterator[Window]:
        pieces = [self._pieces(token.text) for token in document.tokens]
        paragraphs = {each.start for each in document.sentences[1:] if each.opens_paragraph}
        sizes = (len(each) + (index in paragraphs) for index, each in enumerate(pieces))
        for run in _runs(document, [0, *accumulate(sizes)]):
            before = document.sentence_of(max(0, run.start - 1))
            tokens = range(max(before.start, run.start - CONTEXT_WORDS), run.stop)
            ids, firsts = [self._opening], []
            for index in tokens:
                ids += [self._paragraph] * (index in paragraphs)
                firsts.append(len(ids))
                ids += pieces[index]
            yield Window(tokens, run.start, [*ids, self._closing], firsts)


def _runs(document: Document, pieces_before: list[int]) -> Iterator[range]:
    """Fill each window with whole sentences. Only one that overfills it alone is cut."""
    start = 0
    for sentence in document.sentences:
        for end in range(sentence.start + 1, sentence.end + 1):
            if pieces_before[end] - pieces_before[start] > WINDOW_PIECES:
                cut = sentence.start if sentence.start > start else end - 1
                yield range(start, cut)
                start = cut
    if document.tokens:
        yield range(start, len(document.tokens))
