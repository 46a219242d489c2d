"""The path from a connective to the root, and the constituents that hang off it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter

from crfdisc.core.document import Document
from crfdisc.core.relation import runs
from crfdisc.core.tree import Node

MAX_CONSTITUENTS_PER_SIDE = 20

_start = attrgetter("start")


def covering_node(document: Document, first: int, last: int) -> Node:
    """Find the lowest node over two tokens of one sentence."""
    node = document.leaves[first]
    while node.end <= last and node.parent:
        node = node.parent
    return node


def self_category(document: Document, connective: Sequence[int]) -> Node:
    """Find the highest node over just the connective's first piece, or else the lowest over it."""
    piece = next(runs(connective))
    node = covering_node(document, piece[0], piece[-1])
    while node.parent and node.parent.parent and node.parent.indices == piece:
        node = node.parent
    return node


def path_constituents(document: Document, connective: Sequence[int]) -> list[Node]:
    """List, in text order, the largest nodes of the sentence that hold no connective token.

    Bare punctuation is left out, since it follows from the words around it.
    """
    on_path = set()
    for index in connective:
        on_path.update([document.leaves[index], *document.leaves[index].ancestors()])
    is_word, first = document.is_word, connective[0]

    def nearest(children: Iterable[Node]) -> Iterator[Node]:
        off_path = (x for x in children if x not in on_path and any(is_word[x.start : x.end]))
        return islice(off_path, MAX_CONSTITUENTS_PER_SIDE)

    before: list[Node] = []
    after: list[Node] = []
    for node in on_path:
        middle = bisect_left(node.children, first, key=_start)
        before += nearest(reversed(node.children[:middle]))
        after += nearest(node.children[middle:])
    return [
        *sorted(before, key=_start)[-MAX_CONSTITUENTS_PER_SIDE:],
        *sorted(after, key=_start)[:MAX_CONSTITUENTS_PER_SIDE],
    ]
