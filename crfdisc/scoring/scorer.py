"""Scoring a system's relations against gold ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.document import Document
from crfdisc.core.errors import UsageError, unknown_name
from crfdisc.core.relation import tokens_within
from crfdisc.core.senses import CONLL, PDTB3, Inventory, map_sense, respell
from crfdisc.core.version import VERSION
from crfdisc.scoring.matching import PARTIAL_THRESHOLD, Match, count, matches
from crfdisc.scoring.official import exact_sense_counts, partial_counts
from crfdisc.scoring.scores import SCOPES, Matched, Scores
from crfdisc.scoring.units import Item, itemise

_Items = dict[str, list[Item]]
_LEVELS: dict[int, Inventory] = {1: "level1", 2: "level2"}
_ENOUGH_FOR_LEVEL2 = {"Contingency.Cause", "Comparison.Concession", "Temporal.Asynchronous"}


class Gold(NamedTuple):
    """One document's gold relations. A bare relations file comes with no document."""

    records: Sequence[Record]
    document: Document | None = None
    genre: str = ""
    unreviewed: frozenset[int] = frozenset()

    @classmethod
    def of(cls, annotation: Annotation) -> "Gold":
        records = list(map(Record.of, annotation))
        return cls(records, annotation.document, annotation.genre, annotation.unreviewed)

    def can_judge(self, record: Record) -> bool:
        """Say whether anyone has looked at the place of a system's relation."""
        if not self.unreviewed or self.document is None:
            return True
        tokens = tokens_within(self.document, record.anchor.char_spans) or record.anchor.indices
        return self.unreviewed.isdisjoint(tokens[:1])


@dataclass(frozen=True, kw_only=True)
class Scorer:
    match: Match = "exact"
    threshold: float | None = None
    official: bool = False
    senses: Inventory | None = None

    def __post_init__(self) -> None:
        if self.match not in get_args(Match):
            raise unknown_name("match", self.match, get_args(Match))
        if self.threshold is not None and not (self.match == "relaxed" and 0 < self.threshold <= 1):
            raise UsageError("--threshold takes a value above 0 and up to 1, with --match relaxed")
        if self.official and (self.match == "relaxed" or self.senses not in (None, "conll")):
            raise UsageError("--official scores exact or partial matches in CoNLL's senses only")

    @property
    def cutoff(self) -> float:
        return 1.0 if self.match == "exact" else self.threshold or PARTIAL_THRESHOLD

    def score(self, gold: Mapping[str, Gold], system: Mapping[str, Sequence[Record]]) -> Scores:
        """Score documents by their IDs. Relations in a document that gold lacks are wrong."""
        letters = not self.official and all(each.document for each in gold.values())
        truth: _Items = {}
        output: _Items = {}
        for name in dict.fromkeys([*gold, *system]):
            records, document, _, _ = own = gold.get(name, Gold(()))
            truth[name] = itemise(records, document, letters=letters)
            output[name] = itemise(
                list(filter(own.can_judge, system.get(name, ()))), document, letters=letters
            )
        inventories = self._inventories(truth, output)
        truth, output = _mapped(truth, inventories), _mapped(output, inventories)

        documents: dict[str, dict[str, Matched]] = {name: {} for name in truth}
        for scope in SCOPES:
            known = {x.senses[0] for items in truth.values() for x in _within(scope, items)} & CONLL
            for name in documents:
                sides = _within(scope, truth[name]), _within(scope, output[name])
                documents[name][scope] = self._match(*sides, known)
        levels = "/".join(dict.fromkeys(inventories[explicit] for explicit in (True, False)))
        units = "letters" if letters else "tokens"
        signature = (
            f"match:{self.match}|threshold:{self.cutoff:g}|units:{units}"
            f"|senses:{levels}|official:{'yes' if self.official else 'no'}|version:{VERSION}"
        )
        return Scores(signature, documents, if_empty=float(self.official))

    def _match(self, gold: list[Item], system: list[Item], known: set[str]) -> Matched:
        edges = matches(gold, system, self.match, self.cutoff)
        counts = count(gold, system, edges)
        if self.official and self.match == "exact":
            counts["full"] = exact_sense_counts(gold, system, known)
        elif self.official:
            counts |= partial_counts(gold, system)
        return Matched(gold, system, edges, counts)

    def _inventories(self, truth: _Items, output: _Items) -> dict[bool, Inventory]:
        """Choose, for explicit relations and for others, the finest senses that both sides have."""
        if self.official or self.senses:
            return dict.fromkeys((True, False), self.senses or "conll")
        sides = (_senses(truth.values()), _senses(output.values()))
        in_conll = any(side & _CONLL_ONLY and not side & (PDTB3 - CONLL) for side in sides)
        inventories: dict[bool, Inventory] = {}
        for explicit in (True, False):
            used = _senses(
                [x for x in items if x.explicit == explicit] for items in output.values()
            )
            used -= {"EntRel", "Hypophora"}
            depth = max((sense.count(".") + 1 for sense in used), default=3)
            coarse = depth == 1 or (depth == 2 and not in_conll and used & _ENOUGH_FOR_LEVEL2)
            inventories[explicit] = _LEVELS[depth] if coarse else "conll" if in_conll else "model"
        return inventories


_CONLL_ONLY = CONLL - PDTB3 - {"EntRel"} - {map_sense(sense, "level2") for sense in PDTB3}


def _senses(documents: Iterable[list[Item]]) -> set[str]:
    return {respell(sense) for items in documents for item in items for sense in item.senses}


def _mapped(documents: _Items, inventories: Mapping[bool, Inventory]) -> _Items:
    def senses(item: Item) -> tuple[str, ...]:
        return tuple(map_sense(respell(x), inventories[item.explicit]) for x in item.senses) or (
            "",
        )

    return {
        name: [item._replace(senses=senses(item)) for item in items]
        for name, items in documents.items()
    }


def _within(scope: str, items: list[Item]) -> list[Item]:
    return [item for item in items if scope == "all" or item.explicit == (scope == "explicit")]
