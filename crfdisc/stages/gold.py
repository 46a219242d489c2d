"""Gold relations as the stages learn from them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import Indices, Relation
from crfdisc.features.candidates import Connective


class GoldArguments(NamedTuple):
    """A gold relation to learn arguments from."""

    gold: Annotation
    connective: Connective
    arg1: Indices
    arg2: Indices


def gold_connectives(gold: Annotation) -> Iterator[tuple[Connective, Relation]]:
    """Pair each explicit relation with its connective's tokens in their first sentence."""
    for indices, relation in gold.explicit():
        end = gold.document.sentence_of(indices[0]).end
        yield Connective(gold.document, tuple(n for n in indices if n < end)), relation


def reviewed(gold: Annotation, candidates: Iterable[Connective]) -> list[Connective]:
    """Where nobody has looked, the lack of a relation teaches nothing."""
    return [each for each in candidates if each.start not in gold.unreviewed]
