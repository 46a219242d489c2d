"""Choosing the relations that a run writes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import unknown_name
from crfdisc.core.relation import Relation


@dataclass(frozen=True)
class Selection:
    """Connectives and senses are in lower case. An empty set takes everything."""

    connectives: frozenset[str] = frozenset()
    senses: frozenset[str] = frozenset()
    min_confidence: float = 0.0
    min_sense_confidence: float = 0.0

    def check(self, inventory: Iterable[str]) -> None:
        """Refuse a sense that could never match, which would look like an empty result."""
        labels = [sense.lower() for sense in inventory]
        for name in sorted(self.senses):
            if not any(f".{name}." in f".{label}." for label in labels):
                raise unknown_name(
                    "sense", name, {part for x in labels for part in [x, *x.split(".")]}
                )

    def takes(self, relation: Relation) -> bool:
        words = relation.head, " ".join(str(relation.connective).lower().split())
        sense = f".{relation.sense.lower()}."
        return (
            (not self.connectives or not self.connectives.isdisjoint(words))
            and (not self.senses or any(f".{part}." in sense for part in self.senses))
            and (relation.confidence or 0) >= self.min_confidence
            and (relation.sense_confidence or 0) >= self.min_sense_confidence
        )

    def of(self, found: Annotation) -> Annotation:
        return replace(found, relations=tuple(filter(self.takes, found)))


def select_least_sure(
    run: Callable[[], Iterable[Annotation]], *, relations: int | None, documents: int | None
) -> Iterator[Annotation]:
    """Keep the documents of lowest mean confidence, and of those, the least sure relations."""
    sureness = [[(x.confidence or 0) * (x.sense_confidence or 0) for x in found] for found in run()]
    numbers = sorted((n for n, own in enumerate(sureness) if own), key=lambda n: fmean(sureness[n]))
    ranked = sorted(
        (value, n, m) for n in numbers[:documents] for m, value in enumerate(sureness[n])
    )
    kept = {(n, m) for _, n, m in ranked[:relations]}
    for n, found in enumerate(run()):
        if own := tuple(relation for m, relation in enumerate(found) if (n, m) in kept):
            yield replace(found, relations=own)
