"""Aligning system relations with gold ones, one to one, and counting the matches."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from crfdisc.scoring.units import Item, Units

Match = Literal["exact", "partial", "relaxed"]
MEASURES = ("connective", "arg1", "arg2", "both", "full")
PARTIAL_THRESHOLD = 0.7

Edge = tuple[int, int]
"""The positions of a gold item and a system item."""


class Counts(NamedTuple):
    correct: int = 0
    predicted: int = 0
    gold: int = 0


def similarities(gold: Sequence[Units], system: Sequence[Units]) -> dict[Edge, float]:
    """Compute the F-score over units of every two spans that overlap."""
    holders = defaultdict(list)
    for j, span in enumerate(system):
        for unit in span:
            holders[unit].append(j)
    return {
        (i, j): 2 * shared / (len(span) + len(system[j]))
        for i, span in enumerate(gold)
        for j, shared in Counter(j for unit in span for j in holders.get(unit, ())).items()
    }


def align(weights: Mapping[Edge, float]) -> list[Edge]:
    """Choose the one-to-one pairs with the greatest total weight. Weights are at most 1."""
    edges = list(weights)
    if len({i for i, _ in edges}) == len({j for _, j in edges}) == len(edges):
        return edges
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = max(i for i, _ in edges) + 1, max(j for _, j in edges) + 1
    # Each gold item has a column of its own, which stands for staying unaligned.
    costs = {(i, columns + i): 2.0 for i in range(rows)} | {e: 2 - w for e, w in weights.items()}
    matrix = csr_matrix((list(costs.values()), tuple(zip(*costs, strict=True))))
    chosen = zip(
        *(side.tolist() for side in min_weight_full_bipartite_matching(matrix)), strict=True
    )
    return [(i, j) for i, j in chosen if j < columns]


def connective_edges(gold: Sequence[Item], system: Sequence[Item]) -> list[Edge]:
    """Align explicit connectives: a prediction holds the gold head and nothing beyond gold."""
    near = similarities([item.connective for item in gold], [item.connective for item in system])
    return align({
        (i, j): 1.0
        for i, j in near
        if gold[i].explicit
        and system[j].explicit
        and gold[i].head <= system[j].connective <= gold[i].connective
    })  # fmt: skip


class Overlap:
    """How well the arguments of one document's gold and system relations agree."""

    def __init__(self, gold: Sequence[Item], system: Sequence[Item]) -> None:
        self.arg1 = similarities([item.arg1 for item in gold], [item.arg1 for item in system])
        self.arg2 = similarities([item.arg2 for item in gold], [item.arg2 for item in system])
        self.both = {e: (self.arg1[e], self.arg2[e]) for e in self.arg1 if e in self.arg2}

    def by_mean(self, threshold: float) -> list[Edge]:
        """Make CoNLL's partial alignment, which goes by the mean of the two F-scores."""
        means = {edge: sum(scores) / 2 for edge, scores in self.both.items()}
        return align({edge: mean for edge, mean in means.items() if mean >= threshold - 1e-9})


def matches(
    gold: Sequence[Item], system: Sequence[Item], match: Match, threshold: float
) -> dict[str, list[Edge]]:
    """List the correct pairs under each measure."""
    overlap = Overlap(gold, system)

    def aligned(scores: Mapping[Edge, float]) -> list[Edge]:
        passing = {edge: score for edge, score in scores.items() if score >= threshold}
        return align(passing if match == "partial" else dict.fromkeys(passing, 1.0))

    def same_sense(edge: Edge) -> bool:
        return system[edge[1]].senses[0] in gold[edge[0]].senses

    weaker = {edge: min(scores) for edge, scores in overlap.both.items()}
    if match == "partial":
        pairs = overlap.by_mean(threshold)
        both = [edge for edge in pairs if weaker[edge] >= threshold]
        full = list(filter(same_sense, pairs))
    else:
        both = aligned(weaker)
        full = aligned({edge: score for edge, score in weaker.items() if same_sense(edge)})
    found = connective_edges(gold, system), aligned(overlap.arg1), aligned(overlap.arg2), both, full
    return dict(zip(MEASURES, found, strict=True))


def count(
    gold: Sequence[Item], system: Sequence[Item], edges: Mapping[str, Sequence[Edge]]
) -> dict[str, Counts]:
    counts = {name: Counts(len(edges[name]), len(system), len(gold)) for name in MEASURES}
    explicit = (sum(item.explicit for item in side) for side in (system, gold))
    return counts | {"connective": Counts(len(edges["connective"]), *explicit)}
