"""What features describe: one class for each kind of decision."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from crfdisc.core.annotation import Links
from crfdisc.core.connectives import GAP
from crfdisc.core.document import Document, Sentence
from crfdisc.core.heads import main_leaf
from crfdisc.core.path import path_constituents, self_category
from crfdisc.core.relation import Indices, runs
from crfdisc.core.tree import Node
from crfdisc.features.values import Vector, mean_vector

_Value = TypeVar("_Value")


class Connective:
    """Tokens of one sentence that may signal a relation. `node` is their SelfCat node."""

    def __init__(self, document: Document, indices: Indices) -> None:
        self.document = document
        self.indices = indices
        self.sentence: Sentence = document.sentence_of(indices[0])
        self.node = self_category(document, indices)
        pieces = list(runs(indices))
        self.start, self.end = pieces[0].start, pieces[0].stop
        self.text = GAP.join(" ".join(document.words[p.start : p.stop]) for p in pieces)
        self.memo: dict[Any, Any] = {}  # work that its constituents and proposals share

    @cached_property
    def spine(self) -> list[Node]:
        """The path from the SelfCat node up to the root."""
        return [self.node, *self.node.ancestors()]

    @cached_property
    def nodes(self) -> list[Node]:
        """The constituents attached to that path, in text order."""
        return path_constituents(self.document, self.indices)

    def word(self, index: int) -> str:
        """The lower-case word at a document index, or 'none' outside this sentence."""
        inside = self.sentence.start <= index < self.sentence.end
        return self.document.words[index] if inside else "none"

    def tag(self, index: int) -> str:
        inside = self.sentence.start <= index < self.sentence.end
        return self.document.leaves[index].label if inside else "none"


class Constituent:
    """One item of the segmenter's sequence: `connective.nodes[number]`."""

    def __init__(self, connective: Connective, number: int) -> None:
        self.connective = connective
        self.document = connective.document
        self.number = number
        self.node = connective.nodes[number]
        self.climb = [self.node]  # up to and including the node where it meets the path
        while self.climb[-1] not in connective.spine and self.climb[-1].parent:
            self.climb.append(self.climb[-1].parent)
        self.height = connective.spine.index(self.climb[-1])


@dataclass(frozen=True, eq=False)
class Pair:
    """Two stretches of text that a relation may join."""

    document: Document
    arg1: Indices
    arg2: Indices
    clusters: Mapping[str, str] = field(default_factory=dict, kw_only=True, repr=False)
    links: Links = field(default_factory=dict, kw_only=True, repr=False)

    @property
    def both(self) -> tuple[Indices, Indices]:
        return self.arg1, self.arg2

    @property
    def sentence_numbers(self) -> tuple[int, int]:
        numbers = self.document.sentence_numbers
        return numbers[self.arg1[0]], numbers[self.arg2[0]]

    def _of_each(self, measure: Callable[[Document, Indices], _Value]) -> tuple[_Value, _Value]:
        """Apply a function of the document and some tokens to each argument."""
        return measure(self.document, self.arg1), measure(self.document, self.arg2)

    @cached_property
    def tops(self) -> tuple[list[Node], list[Node]]:
        """For each argument, the largest nodes that lie wholly in it."""
        return self._of_each(top_nodes)

    @cached_property
    def vectors(self) -> tuple[Vector, Vector]:
        """For each argument, the mean of the encoder's word vectors."""
        return self._of_each(mean_vector)

    @cached_property
    def main_words(self) -> tuple[int, int]:
        """For each argument, the index of its main verb or other chief word."""
        first, second = (main_leaf(max(nodes, key=_weight)).start for nodes in self.tops)
        return first, second


@dataclass(frozen=True, eq=False)
class Arguments(Pair):
    """A connective's arguments, as the segmenter proposed them.

    `labels` holds the label of each of `connective.nodes`, and `neighbours` the first
    proposals for the other connectives of the sentence.
    """

    connective: Connective
    probability: float = 1.0
    labels: Sequence[str] = ()
    rank: int = 0
    neighbours: Sequence[Arguments] = field(default=(), repr=False)

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """Work that several features share."""
        return {}

    def _of_each(self, measure: Callable[[Document, Indices], _Value]) -> tuple[_Value, _Value]:
        """A connective's rival proposals often share an argument."""
        memo = self.connective.memo
        for indices in self.both:
            if (measure, indices) not in memo:
                memo[measure, indices] = measure(self.document, indices)
        return memo[measure, self.arg1], memo[measure, self.arg2]

    @property
    def in_one_sentence(self) -> bool:
        return self.arg1[0] in self.connective.sentence.indices


@dataclass(frozen=True, eq=False)
class Report:
    """A verb, or "according", that may attribute its `content` to a `source`.

    The `phrase` around it is a "lead" before the content, an "aside" after or inside it, or
    an "according" phrase. All are document token indices; `source` may be empty.
    """

    document: Document
    kind: str
    verb: int
    cue: range
    source: range
    phrase: range
    content: frozenset[int]
    denied: bool = False

    @property
    def is_personal(self) -> bool:
        """Whether the source is only I, we or you."""
        return [self.document.words[n] for n in self.source] in (["i"], ["we"], ["you"])


@dataclass(frozen=True, slots=True)
class Piece:
    """A constituent or a token of an argument, which the trimmer may cut.

    A whole phrase also has its tokens in `phrase`, and its `report` if it is an attribution.
    """

    arguments: Arguments
    role: str
    indices: Indices
    node: Node
    attribution: str
    phrase: Indices = ()
    report: Report | None = None

    @property
    def extent(self) -> Sequence[int]:
        """The tokens that a cut removes."""
        return self.phrase or self.node.indices

    @property
    def document(self) -> Document:
        return self.arguments.document


def top_nodes(document: Document, indices: Indices) -> list[Node]:
    """Cover tokens with the fewest nodes. Punctuation outside the tokens does not count."""
    is_word, nodes = document.is_word, []
    for run in runs(indices):
        start, end = run.start, run.stop
        first, last = document.sentence_of(start), document.sentence_of(end - 1)
        while start > first.start and not is_word[start - 1]:
            start -= 1
        while end < last.end and not is_word[end]:
            end += 1
        index = run.start
        while index < run.stop:
            node = document.leaves[index]
            while (up := node.parent) and up.parent and start <= up.start and up.end <= end:
                node = up
            if node.children or is_word[index]:
                nodes.append(node)
            index = node.end
    return nodes or [document.leaves[index] for index in indices[:1]]


def _weight(node: Node) -> tuple[bool, int]:
    return node.label in ("S", "VP", "SQ", "SINV") or node.label[:2] == "VB", -node.start
