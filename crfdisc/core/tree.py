"""Constituency trees whose nodes point into their document by token index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

ROOT = "ROOT"
CLAUSE_LABELS = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ"})
FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})


class Bracket(NamedTuple):
    """A phrase over the words `start` to `end` (half-open) of its sentence."""

    start: int
    end: int
    label: str


class Parse(NamedTuple):
    """A tree laid flat. Brackets are in pre-order and leave out the root."""

    words: Sequence[str]
    tags: Sequence[str]
    brackets: Sequence[Bracket]


class Node:
    """A phrase or a tagged word over the document tokens `start` to `end` (half-open).

    Nothing here recurses, so a deep tree cannot exhaust the stack.
    """

    __slots__ = ("children", "end", "head", "label", "main", "parent", "position", "start")

    def __init__(self, label: str, start: int, end: int, parent: Node | None) -> None:
        self.label = label
        self.start = start
        self.end = end
        self.parent = parent
        self.children: list[Node] = []
        self.position = len(parent.children) if parent else 0
        self.head: Node | None = None  # these two leaves are found on demand, in `heads.py`
        self.main: Node | None = None
        if parent:
            parent.children.append(self)

    @property
    def indices(self) -> range:
        return range(self.start, self.end)

    @property
    def left(self) -> Node | None:
        return self.parent.children[self.position - 1] if self.parent and self.position else None

    @property
    def right(self) -> Node | None:
        if self.parent and self.position + 1 < len(self.parent.children):
            return self.parent.children[self.position + 1]
        return None

    def ancestors(self) -> Iterator[Node]:
        """Yield the parent, its parent, and so on up to the root."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it, in pre-order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]

    def flatten(self) -> tuple[list[str], list[Bracket]]:
        """Return the tags and brackets from which `build_tree` makes this root."""
        below = list(self.walk())[1:]
        return [node.label for node in below if not node.children], [
            Bracket(node.start - self.start, node.end - self.start, node.label)
            for node in below
            if node.children
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        if self.parent:
            return _child, (self.parent, self.position)
        return build_tree, (*self.flatten(), self.start)

    def __repr__(self) -> str:
        return f"Node({self.label}, {self.start}, {self.end})"


def _child(parent: Node, position: int) -> Node:
    return parent.children[position]


def build_tree(tags: Sequence[str], brackets: Sequence[Bracket], offset: int) -> Node:
    """Link a flat parse into nodes. `offset` is the document index of its first word."""
    root = current = Node(ROOT, offset, offset + len(tags), None)
    upcoming = list(reversed(brackets))
    for index, tag in enumerate(tags, offset):
        while current.end <= index and current.parent:
            current = current.parent
        while upcoming and upcoming[-1].start + offset == index:
            _, end, label = upcoming.pop()
            current = Node(label, index, end + offset, current)
        Node(tag, index, index + 1, current)
    return root


def label_of(node: Node | None) -> str:
    return node.label if node else "none"
