"""Words at the start of an argument that belong to something else."""

from crfdisc.core.connectives import ADVERBIAL, COORDINATING, GAP
from crfdisc.core.document import Document
from crfdisc.core.relation import Indices

_LINKS = frozenset(tuple(x.split()) for x in ADVERBIAL | COORDINATING if GAP not in x)
_LONGEST = 4


def opener_at(document: Document, index: int) -> Indices:
    """Find a linking word or phrase, or the "that" of a reported clause."""
    words, end = document.words, document.sentence_of(index).end
    if (words[index], document.leaves[index].label) == ("that", "IN"):
        return (index,)
    ends = range(min(end, index + _LONGEST), index, -1)
    return next((tuple(range(index, n)) for n in ends if words[index:n] in _LINKS), ())


def is_doubled(document: Document, first: Indices, second: Indices) -> bool:
    """Say whether two connectives make one, as "and therefore" does."""
    words = document.words
    adjacent = second[0] == first[-1] + 1 or words[first[-1] + 1 : second[0]] == (",",)
    link = tuple(words[n] for n in second)
    return [words[n] for n in first] == ["and"] and adjacent and link in _LINKS
