"""Tags, trees and word vectors from the ONNX network."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from crfdisc.core.brackets import write_brackets
from crfdisc.core.tree import Bracket, Parse
from crfdisc.neural.session import open_session

if TYPE_CHECKING:
    from crfdisc.syntax.word_pieces import PieceSplitter, WordPieces

INPUTS = ["ids", "shapes", "firsts", "lasts"]
OUTPUTS = ["tags", "spans", "scores", "labels", "vectors", "embeddings"]
WINDOW_PIECES = 256
VECTOR_STEPS = 32  # for each unit: bytes keep the vectors of a whole book in memory
SENTENCES_IN_A_ROW = 64

Parsed = tuple[Parse, NDArray[np.int8]]


@dataclass(frozen=True)
class SyntaxModel:
    """A tagger and constituency parser. It reads one sentence a call, on one thread.

    Dynamic quantisation scales by the whole input, so a batch would let one sentence
    change another's tree.
    """

    tags: list[str]
    labels: list[str]
    tokenizer: bytes = field(repr=False)
    network: bytes = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return SyntaxModel, (self.tags, self.labels, self.tokenizer, self.network)

    @cached_property
    def splitter(self) -> PieceSplitter:
        from crfdisc.syntax.word_pieces import PieceSplitter

        return PieceSplitter(self.tokenizer.decode())

    @cached_property
    def _session(self) -> Any:
        return open_session(self.network)

    def run(self, pieces: WordPieces) -> Any:
        """Call the network, and return its `OUTPUTS`."""
        arrays = (np.array(values, np.int64) for values in pieces)
        return self._session.run(OUTPUTS, dict(zip(INPUTS, arrays, strict=True)))

    def _windows(self, words: Sequence[str]) -> Iterator[tuple[int, WordPieces]]:
        """Cut a very long sentence, which keeps time linear and within the encoder's reach."""
        start = size = 0
        for index, word in enumerate(words):
            count = len(self.splitter.split_word(word)[0])
            if size + count > WINDOW_PIECES:
                yield start, self.splitter(words[start:index])
                start, size = index, 0
            size += count
        yield start, self.splitter(words[start:])

    def parse(self, sentences: Sequence[Sequence[str]], noise: float = 0.0) -> Iterator[Parsed]:
        """Yield each sentence's tree and a vector for each of its words.

        `noise` hides that share of the word pieces, so that the parser errs on sentences
        that it has memorised.
        """
        # Each step takes many sentences in a row, since the network empties the CPU's caches.
        for start in range(0, len(sentences), SENTENCES_IN_A_ROW):
            group = sentences[start : start + SENTENCES_IN_A_ROW]
            inputs = [list(self._noisy_windows(words, noise)) for words in group]
            outputs = [[(n, self.run(pieces)[:-1]) for n, pieces in each] for each in inputs]
            yield from map(self._decode, group, outputs)

    def _noisy_windows(
        self, words: Sequence[str], noise: float
    ) -> Iterator[tuple[int, WordPieces]]:
        for offset, pieces in self._windows(words):
            if noise:
                chance = random.Random(" ".join(words)).random
                pieces.ids[1:-1] = [
                    self.splitter.mask if chance() < noise else x for x in pieces.ids[1:-1]
                ]
            yield offset, pieces

    def _decode(self, words: Sequence[str], windows: Sequence[tuple[int, Any]]) -> Parsed:
        tags, brackets = [], []
        for offset, (tag_ids, spans, scores, label_ids, _) in windows:
            tags += [self.tags[number] for number in tag_ids.tolist()]
            order = np.argsort(-scores, kind="stable")
            label_of = dict(
                zip(map(tuple, spans[order].tolist()), label_ids[order].tolist(), strict=True)
            )
            brackets += [
                Bracket(start + offset, end + offset, label)
                for start, end in nested(label_of)
                for label in self.labels[label_of[start, end]].split()
            ]
        return Parse(words, tags, brackets), _in_bytes([outputs[-1] for _, outputs in windows])

    def vectors(self, words: Sequence[str]) -> NDArray[np.int8]:
        """Give the vectors that `parse` would, for a sentence that has its tree."""
        return _in_bytes([self.run(pieces)[-2] for _, pieces in self._windows(words)])

    def brackets(self, words: Sequence[str]) -> str:
        [(parse, _)] = self.parse([words])
        return write_brackets(parse)

    def word_vectors(self, words: Sequence[str]) -> dict[str, NDArray[np.float32]]:
        """Average each word's rows of the embedding table, which know no context."""
        vectors = {}
        for offset, pieces in self._windows(words):
            table = self.run(pieces)[-1]
            bounds = zip(pieces.firsts[1:-1], pieces.lasts[1:-1], strict=True)
            for index, (first, last) in enumerate(bounds, offset):
                vectors[words[index]] = table[first : last + 1].mean(axis=0)
        return vectors


def _in_bytes(windows: Sequence[NDArray[np.float32]]) -> NDArray[np.int8]:
    scaled: NDArray[np.float32] = (np.concatenate(windows) * VECTOR_STEPS).round().clip(-127, 127)
    return scaled.astype(np.int8)


def nested(spans: Iterable[Sequence[int]]) -> list[tuple[int, int]]:
    """Keep each span that crosses no earlier one, and return them in pre-order.

    Two crossing spans cannot both be likely, so this is seldom worse than CKY, and far quicker.
    """
    kept: list[tuple[int, int]] = []
    for start, end in spans:
        for a, b in kept if end - start > 1 else ():
            if a < start < b < end or start < a < end < b:
                break
        else:
            kept.append((start, end))
    return sorted(kept, key=lambda span: (span[0], -span[1]))
