"""Words as the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from crfdisc.core.words import plain_form

MAX_PIECES = 512
MAX_PIECES_PER_WORD = 8
CASES = 4
SHAPES = 2 * CASES


class WordPieces(NamedTuple):
    """A sentence for the encoder. Its two end marks count as words in `firsts` and `lasts`."""

    ids: list[int]
    shapes: list[int]
    firsts: list[int]
    lasts: list[int]


class PieceSplitter:
    """Splits words into pieces, and notes the letter case that an uncased encoder would lose."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        marks = self._tokenizer.encode("[CLS] [SEP] [UNK] [MASK]", add_special_tokens=False)
        self._start, self._end, self._unknown, self.mask = marks.ids
        self.split_word = lru_cache(maxsize=50_000)(self._split_word)

    def _split_word(self, word: str) -> tuple[list[int], list[int]]:
        form = plain_form(word[:100])
        ids = self._tokenizer.encode(form, add_special_tokens=False).ids or [self._unknown]
        ids = ids[:-1][: MAX_PIECES_PER_WORD - 1] + ids[-1:]
        case = 0 if form == form.lower() else 1 if form.istitle() else 2 if form.isupper() else 3
        return ids, [case] + [CASES + case] * (len(ids) - 1)

    def __call__(self, words: Sequence[str]) -> WordPieces:
        ids, shapes, firsts = [self._start], [0], [0]
        for word in words:
            word_ids, word_shapes = self.split_word(word)
            firsts.append(len(ids))
            ids += word_ids
            shapes += word_shapes
        firsts.append(len(ids))
        lasts = [first - 1 for first in firsts[1:]] + [len(ids)]
        return WordPieces([*ids, self._end], [*shapes, 0], firsts, lasts)
