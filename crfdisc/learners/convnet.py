"""Kim's (2014) sentence ConvNet, applied with numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crfdisc.learners.rows import Floats, Row, category, softmax

WIDTHS = (3, 4, 5)
PADDING, UNKNOWN = 0, 1


def encode(row: Row, lengths: Mapping[str, int], numbers: Mapping[str, int]) -> list[int]:
    """Cut or pad each feature's words to its length, and concatenate them."""
    ids = []
    for name, length in lengths.items():
        words = category(row[name]).split()[:length]
        ids += [numbers.get(word, UNKNOWN) for word in words] + [PADDING] * (length - len(words))
    return ids


def numbered(vocabulary: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}


@dataclass(frozen=True)
class ConvNet:
    """Narrow convolutions, ELU, max over time and a softmax. Filters are (width, size, maps)."""

    classes: list[str]
    vocabulary: list[str]
    lengths: dict[str, int]
    embeddings: Floats
    filters: list[Floats]
    filter_biases: Floats
    output: Floats
    output_biases: Floats

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return numbered(self.vocabulary)

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        ids = np.array([encode(row, self.lengths, self._numbers) for row in rows])
        # Most positions are padding or repeats, so multiply each distinct word once.
        words, positions = np.unique(ids, return_inverse=True)
        vectors, positions = self.embeddings[words].astype(np.float32), positions.reshape(ids.shape)
        pooled = []
        for bank in self.filters:
            steps = ids.shape[1] - len(bank) + 1
            maps = sum((vectors @ tap)[positions[:, n : n + steps]] for n, tap in enumerate(bank))
            pooled.append(np.max(maps, axis=1))
        peaks = np.hstack(pooled) + self.filter_biases  # ELU is monotonic, so it may come last
        features = np.where(peaks > 0, peaks, np.expm1(np.minimum(peaks, 0)))
        return softmax(features @ self.output + self.output_biases)

    def explain(self, row: Row, label: str) -> str:
        return self.describe(1)[0]

    def describe(self, limit: int) -> list[str]:
        return [f"a ConvNet over {len(self.vocabulary):,} word vectors"]
