"""Features of a whole proposal for a connective's two arguments, for the ranker."""

import math
from itertools import groupby

from crfdisc.core.path import covering_node
from crfdisc.core.relation import Indices, runs
from crfdisc.core.tree import label_of
from crfdisc.features.candidates import Arguments
from crfdisc.features.values import bucket, yes_no

_MARKS_AT_EDGE = 2


def _local(a: Arguments) -> list[tuple[str, Indices]]:
    """The arguments that lie in the connective's sentence, with their numbers."""
    return [("1", a.arg1), ("2", a.arg2)] if a.in_one_sentence else [("2", a.arg2)]


def _beyond(a: Arguments, index: int, step: int) -> tuple[str, int]:
    """Step past punctuation: return the marks and the index of the next word."""
    marks, index = "", index + step
    while index in a.connective.sentence.indices and not a.document.is_word[index]:
        marks += a.document.words[index]
        index += step
    return marks[:_MARKS_AT_EDGE], index


def _edges(a: Arguments) -> list[tuple[str, int, str, int]]:
    """List each piece's two edges as (name, inner word, marks, outer word)."""
    if "edges" not in a.memo:
        a.memo["edges"] = [
            (f"{name}{side}", inner, *_beyond(a, inner, step))
            for name, indices in _local(a)
            for run in runs(indices)
            for side, inner, step in (("<", run[0], -1), (">", run[-1], 1))
        ]
    edges: list[tuple[str, int, str, int]] = a.memo["edges"]
    return edges


def _owner(a: Arguments, index: int) -> str:
    if index not in a.connective.sentence.indices:
        return "edge"
    if index in a.connective.indices:
        return "connective"
    return "arg1" if index in a.arg1 else "arg2" if index in a.arg2 else "other"


def _free_edges(a: Arguments) -> list[tuple[str, int, str, int]]:
    """The edges that face neither the connective nor the end of the sentence."""
    sentence, connective = a.connective.sentence.indices, a.connective.indices
    return [edge for edge in _edges(a) if edge[3] in sentence and edge[3] not in connective]


def segmenter_score(a: Arguments) -> float:
    """The log of the segmenter's probability."""
    return math.log(a.probability + 1e-6)


def segmenter_rank(a: Arguments) -> str:
    """The proposal's place in the segmenter's list."""
    return bucket(a.rank)


def pattern(a: Arguments) -> str:
    """The order of Arg1, Arg2, the connective and other words in the sentence."""
    placed = [(node.start, x[-1]) for node, x in zip(a.connective.nodes, a.labels, strict=False)]
    return "".join(
        key for key, _ in groupby(x for _, x in sorted([*placed, (a.connective.start, "C")]))
    )


def shapes(a: Arguments) -> list[str]:
    """The labels of each argument's top nodes."""
    return [
        f"{name}={' '.join([node.label for node in a.tops[int(name) - 1][:5]])}"
        for name, _ in _local(a)
    ]


def parallel_shapes(a: Arguments) -> str:
    """The last top node of Arg1 and the first of Arg2, and whether each is alone."""
    first, second = a.tops
    if not a.in_one_sentence:
        return "none"
    return f"{first[-1].label} {min(len(first), 3)} {second[0].label} {min(len(second), 3)}"


def edge_marks(a: Arguments) -> list[str]:
    """At each edge: the punctuation, and what lies beyond it."""
    return [f"{name} {marks} {_owner(a, outer)}" for name, _, marks, outer in _edges(a)]


def outer_words(a: Arguments) -> list[str]:
    """The word just outside each free edge."""
    return [f"{name} {a.document.words[outer]}" for name, _, _, outer in _free_edges(a)]


def inner_words(a: Arguments) -> list[str]:
    """The word just inside each free edge."""
    return [f"{name} {a.document.words[inner]}" for name, inner, _, _ in _free_edges(a)]


def edge_tags(a: Arguments) -> list[str]:
    """The tags and punctuation across each free edge."""
    tag = a.connective.tag
    return [
        f"{name} {tag(inner)} {marks} {tag(outer)}" for name, inner, marks, outer in _free_edges(a)
    ]


def edge_nodes(a: Arguments) -> list[str]:
    """At each free edge: the node that it splits, and the two children on either side."""
    found = []
    for name, inner, _, outer in _free_edges(a):
        split = covering_node(a.document, min(inner, outer), max(inner, outer))
        inside, outside = (
            next(child.label for child in split.children if child.end > index)
            for index in (inner, outer)
        )
        found.append(f"{name} {split.label} {inside} {outside}")
    return found


def inner_marks(a: Arguments) -> list[str]:
    """The punctuation inside each argument, with the tag that follows it."""
    words, is_word = a.document.words, a.document.is_word
    return sorted({
        f"{name} {words[n]} {a.connective.tag(n + 1) if words[n] == ',' else ''}"
        for name, indices in _local(a)
        for n in indices
        if not is_word[n]
    })  # fmt: skip


def joint_cover(a: Arguments) -> str:
    """The node over both arguments, its parent, and whether they fill it."""
    if not a.in_one_sentence:
        return "none"
    used = {*a.arg1, *a.arg2, *a.connective.indices}
    node = covering_node(a.document, min(used), max(used))
    filled = all(n in used or not a.document.is_word[n] for n in node.indices)
    return f"{node.label} {label_of(node.parent)} {yes_no(filled)}"


def _overlap(ours: set[int], theirs: Indices) -> str:
    shared = len(ours.intersection(theirs))
    if shared == len(theirs):
        return "same" if shared >= len(ours) - 1 else "holds"
    return "apart" if not shared else "within" if shared >= len(ours) - 1 else "crosses"


def _meetings(a: Arguments) -> list[tuple[Arguments, str]]:
    first, second = set(a.arg1), set(a.arg2)
    return [
        (
            other,
            f"{'before' if other.connective.start < a.connective.start else 'after'} "
            f"{_owner(a, other.connective.start)} "
            + " ".join(_overlap(ours, theirs) for ours in (first, second) for theirs in other.both),
        )
        for other in a.neighbours
    ]


def neighbour_overlap(a: Arguments) -> list[str]:
    """How the arguments lie against those of each nearby connective."""
    return [meeting for _, meeting in _meetings(a)]


def neighbour_connectives(a: Arguments) -> list[str]:
    """Each nearby connective, with its side and the argument that holds it."""
    return [
        f"{other.connective.text} {yes_no(other.connective.start < a.connective.start)} "
        f"{_owner(a, other.connective.start)}"
        for other in a.neighbours
    ]


GROUPS = {
    "proposal": [segmenter_score, segmenter_rank, pattern],
    "span_shape": [
        shapes,
        parallel_shapes,
        joint_cover,
        inner_marks,
    ],
    "span_edges": [edge_marks, outer_words, inner_words, edge_tags, edge_nodes],
    "neighbours": [neighbour_overlap, neighbour_connectives],
}
