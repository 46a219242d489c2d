"""The trimmer's rules for the PDTB's minimality principle.

An argument holds only what the relation needs. GDTB's spans come from RST units and run
longer, so no model trained on it learns these cuts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crfdisc.core.connectives import class_of
from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, RelationType, tidy
from crfdisc.core.tree import Node
from crfdisc.features.candidates import Connective, top_nodes
from crfdisc.stages.findings import Finding
from crfdisc.stages.reporting_phrases import outer_phrases

_FOCUS = frozenset(
    """even only just especially particularly partly mainly largely simply merely primarily
    perhaps possibly probably presumably shortly soon immediately long right ever""".split()
)
_TIME_SPANS = frozenset(
    f"{unit}{plural}"
    for unit in ("second", "minute", "hour", "day", "week", "month", "year", "decade")
    for plural in ("", "s")
)
_TEMPORAL = frozenset({"after", "before", "later", "earlier"})
_MARKERS = frozenset({"so", "now", "well", "see", "okay", "yet"})
_PAIRED = frozenset({"both", "either", "neither"})


def minimal_findings(findings: Sequence[Finding], *, trimmed: bool) -> list[Finding]:
    """`trimmed` says that a trimmer has already judged the explicit relations' attributions."""
    explicit = [found for found in findings if found.type is RelationType.EXPLICIT]
    linking = {
        index
        for found in explicit
        if class_of(Connective(found.pair.document, found.connective).text) != "subordinating"
        for index in found.connective
    }
    return [_minimal(found, linking, not (trimmed and found.trace)) for found in findings]


def _minimal(found: Finding, linking: set[int], unframe: bool) -> Finding:
    document, connective = found.pair.document, found.connective
    arg1, arg2 = found.pair.both
    if found.type is RelationType.EXPLICIT:
        modified = (*_modifiers(document, connective), *connective)
        shorter = [
            tidy(document, set(argument) - set(modified), modified) for argument in (arg1, arg2)
        ]
        if all(shorter):
            connective, (arg1, arg2) = modified, shorter
        if document.leaves[connective[0]].label == "CC" and document.sentence_of(
            arg1[0]
        ) is document.sentence_of(arg2[0]):
            arg1, arg2 = _nearest_conjuncts(document.leaves[connective[0]], arg1, arg2)
    arg1, arg2 = (
        _trimmed(document, argument, connective, linking, unframe) for argument in (arg1, arg2)
    )
    return found._replace(connective=connective, pair=replace(found.pair, arg1=arg1, arg2=arg2))


def _modifiers(document: Document, connective: Indices) -> range:
    """Find the words that belong with a connective: "even though", "two days after"."""
    words, first = document.words, connective[0]
    start, opening = first, document.sentence_of(first).start
    if first > opening and words[first] in _TEMPORAL and words[first - 1] in _TIME_SPANS:
        start -= 1
        while start > opening and (
            document.leaves[start - 1].label == "CD"
            or words[start - 1] in ("a", "an", "few", "several")
        ):
            start -= 1
    if (
        start > opening
        and words[start - 1] in _FOCUS
        and (start < first or class_of(words[first]) == "subordinating")
    ):
        start -= 1
    return range(start, first)


def _nearest_conjuncts(conjunction: Node, arg1: Indices, arg2: Indices) -> tuple[Indices, Indices]:
    """In "A, and B, and C", each conjunction joins just its two neighbours."""
    siblings = conjunction.parent.children if conjunction.parent else []
    others = [node for node in siblings if node.label == "CC" and node is not conjunction]
    start = max((node.end for node in others if node.end <= conjunction.start), default=0)
    end = min(
        (node.start for node in others if node.start >= conjunction.end), default=arg2[-1] + 1
    )
    return tuple(n for n in arg1 if n >= start) or arg1, tuple(n for n in arg2 if n < end) or arg2


def _trimmed(
    document: Document, argument: Indices, connective: Indices, linking: set[int], unframe: bool
) -> Indices:
    """Make each cut in turn, unless it would leave nothing."""
    frames = outer_phrases(document, argument) if unframe else ()
    for extra in (*frames, *_supplements(document, argument)):
        argument = tidy(document, set(argument) - set(extra), connective) or argument
    while _is_opener(document, argument[0], linking) and (
        rest := tidy(document, argument[1:], connective)
    ):
        argument = rest
    return tidy(document, argument, connective) or argument


def _supplements(document: Document, argument: Indices) -> Iterator[range]:
    """Yield a closing clause that only comments on the rest."""
    words, last = document.words, argument[-1]
    for node in (node for top in top_nodes(document, argument) for node in top.walk()):
        closing = node.end > last and node.start > argument[0] and words[node.start - 1] == ","
        if closing and node.label == "SBAR" and words[node.start] in ("which", "who", "where"):
            yield node.indices


def _is_opener(document: Document, index: int, linking: set[int]) -> bool:
    """Spot another relation's connective, a discourse marker, or the "who" of a relative clause."""
    leaf, word = document.leaves[index], document.words[index]
    relative = word == "who" and index > document.sentence_of(index).start
    marker = word in _MARKERS and (
        document.words[index + 1 : index + 2] == (",",)
        or (word in ("so", "now") and leaf.label == "RB")
    )
    return (
        index in linking
        or (leaf.label in ("CC", "UH") and word not in _PAIRED)
        or marker
        or relative
        or (word, leaf.label) == ("that", "IN")
    )
