"""The PDTB's 100 connective heads, their classes, and the head of a modified connective."""

from collections.abc import Sequence
from functools import lru_cache

GAP = ".."


def _listed(names: str) -> frozenset[str]:
    return frozenset(" ".join(name.split()) for name in names.split(","))


COORDINATING = _listed("and, but, either..or, neither..nor, nor, or, plus, so, yet")
SUBORDINATING = _listed(
    """after, although, as, as if, as long as, as soon as, as though, because, before,
    before and after, except, for, if, if and when, if..then, insofar as, lest, much as,
    now that, once, since, so that, though, till, unless, until, when, when and if, whereas,
    while"""
)
ADVERBIAL = _listed(
    """accordingly, additionally, afterward, also, alternatively, as a result,
    as an alternative, as well, besides, by comparison, by contrast, by then, consequently,
    conversely, earlier, else, finally, for example, for instance, further, furthermore, hence,
    however, in addition, in contrast, in fact, in other words, in particular, in short, in sum,
    in the end, in turn, indeed, instead, later, likewise, meantime, meanwhile, moreover,
    nevertheless, next, nonetheless, on the contrary, on the one hand..on the other hand,
    on the other hand, otherwise, overall, previously, rather, regardless, separately,
    similarly, simultaneously, specifically, still, then, thereafter, thereby, therefore, thus,
    ultimately"""
)
HEADS = COORDINATING | SUBORDINATING | ADVERBIAL

_UNBROKEN_HEADS = {head.replace(GAP, " ") for head in HEADS} | {"afterwards"}
_INNER_HEADS = {"if only": (0,), "later on": (0,), "in stark contrast": (0, 2)}


def head_of(words: Sequence[str]) -> tuple[int, ...]:
    """Return the positions of the longest head that ends the lower-case phrase, or all of them.

    >>> head_of(["two", "days", "after"])
    (2,)
    """
    if inner := _INNER_HEADS.get(" ".join(words)):
        return inner
    ends = (start for start in range(len(words)) if " ".join(words[start:]) in _UNBROKEN_HEADS)
    return tuple(range(next(ends, 0), len(words)))


@lru_cache(maxsize=1_000)
def class_of(connective: str) -> str:
    """Class a connective as coordinating, subordinating or adverbial."""
    words = connective.split()
    head = " ".join(words[position] for position in head_of(words))
    if head in COORDINATING or head.startswith("not only"):
        return "coordinating"
    # Those outside the 100 are mostly prepositions that take a clause: by, without, instead of.
    return "adverbial" if head in ADVERBIAL else "subordinating"
