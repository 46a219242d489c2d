"""Small describers that several groups of features use."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from crfdisc.core.document import Document
from crfdisc.core.tree import FINITE_TAGS, Node

Vector = NDArray[np.float32]

_STEPS = (0, 1, 2, 3, 5, 8, 13, 21, 34)
_LONGEST_RULE = 10
_VECTOR_SCALE = 1 / 128  # puts a vector's weights on a par with those of indicators


@lru_cache(maxsize=1_000)
def bucket(count: int) -> str:
    """Round a count down to 0, 1, 2, 3, 5, 8, 13, 21 or 34."""
    return str(_STEPS[bisect_right(_STEPS, count, lo=1) - 1])


def yes_no(truth: object) -> str:
    return "yes" if truth else "no"


def rule_of(node: Node | None) -> str:
    """Write a production, such as `S>NP VP`."""
    if node is None:
        return "none"
    return f"{node.label}>{' '.join([child.label for child in node.children[:_LONGEST_RULE]])}"


def squeezed(labels: Sequence[str]) -> str:
    """Join labels, with repeats in a row written once."""
    return " ".join([x for n, x in enumerate(labels) if not n or x != labels[n - 1]])


def verb_kind(document: Document, indices: Sequence[int]) -> str:
    """Say whether tokens hold a finite verb, only other verbs, or none."""
    leaves = document.leaves
    tags = {leaves[index].label for index in indices}
    if not tags.isdisjoint(FINITE_TAGS):
        return "finite"
    return "other" if any(tag[:2] == "VB" for tag in tags) else "none"


def word_vector(document: Document, index: int) -> Vector:
    sentence = document.sentence_of(index)
    assert sentence.vectors is not None, "the pipeline encodes documents for vector features"
    vector: Vector = sentence.vectors[index - sentence.start].astype(np.float32) * _VECTOR_SCALE
    return vector


def mean_vector(document: Document, indices: Sequence[int]) -> Vector:
    """Average the word vectors of those tokens that lie in the first one's sentence."""
    sentence = document.sentence_of(indices[0])
    assert sentence.vectors is not None, "the pipeline encodes documents for vector features"
    start, end = sentence.start, sentence.end
    rows = [index - start for index in indices if index < end]
    total = sentence.vectors.take(rows, axis=0).astype(np.float32).sum(axis=0)
    vector: Vector = total * (2 * _VECTOR_SCALE / len(rows))
    return vector
