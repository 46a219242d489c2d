"""The order of the stages that find the other relations, which build on the explicit ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, RelationType, tidy
from crfdisc.core.senses import map_sense
from crfdisc.features.candidates import Arguments, Connective, Pair
from crfdisc.stages.altlex import find_altlex
from crfdisc.stages.clauses import ClauseFinder, anchor_of
from crfdisc.stages.explicit import ExplicitStages
from crfdisc.stages.findings import Finding
from crfdisc.stages.links import LinkParser
from crfdisc.stages.pairs import PairFinder, PairSenseLabeller

_TYPE_OF_SENSE = {"EntRel": RelationType.ENTREL, "Hypophora": RelationType.HYPOPHORA}


@dataclass(frozen=True)
class NonExplicitStages(ExplicitStages):
    links: LinkParser | None = None
    pairs: PairFinder | None = None
    pair_senses: PairSenseLabeller | None = None
    clauses: ClauseFinder | None = None
    clusters: dict[str, str] = field(default_factory=dict, repr=False)
    altlex: bool = False

    def non_explicit(self, document: Document, explicit: Sequence[Finding]) -> list[Finding]:
        return [*self._within(document, explicit), *self._between(document, explicit)]

    def _within(self, document: Document, explicit: Sequence[Finding]) -> Iterator[Finding]:
        found = self.clauses.predict(document) if self.clauses else []
        known = {each.connective: each.pair for each in explicit}
        for (anchor, sense, chance, share), trace in zip(
            found, self.arguments([each.anchor for each in found]), strict=True
        ):
            own = trace.trimmed if trace else None
            pair = known.get(anchor.indices, own)
            if own and pair and pair.arg1[0] in anchor.sentence.indices:
                arg2 = tidy(document, {*anchor.indices, *pair.arg2}, pair.arg1)
                whole = Pair(document, pair.arg1, arg2)
                yield Finding(
                    RelationType.IMPLICIT,
                    (),
                    whole,
                    sense,
                    chance,
                    own.probability,
                    sense_chance=share,
                )

    def _between(self, document: Document, explicit: Sequence[Finding]) -> Iterator[Finding]:
        if not self.pairs or not self.pair_senses:
            return
        links = self.links.predict(document) if self.links else {}
        joined = (each.pair.both for each in explicit)
        found = self.pairs.predict(document, joined, self.clusters, links)
        senses = self.pair_senses.predict([pair for pair, _ in found])
        for (pair, chance), (sense, share) in zip(found, senses, strict=True):
            kind = _TYPE_OF_SENSE.get(sense, RelationType.IMPLICIT)
            yield self._as_altlex(pair, chance) or Finding(
                kind, (), pair, sense, chance, sense_chance=share
            )

    def _as_altlex(self, pair: Pair, chance: float) -> Finding | None:
        if self.altlex and self.pair_senses and (found := find_altlex(pair)):
            phrase, sense = found
            rest = replace(pair, arg2=tidy(pair.document, pair.arg2[len(phrase) :]))
            for name in (sense, map_sense(sense, "conll"), map_sense(sense, "level1")):
                if rest.arg2 and name in self.pair_senses.classifier.learner.classes:
                    return Finding(RelationType.ALTLEX, phrase, rest, name, chance)
        return None

    def label(
        self, document: Document, spans: Sequence[tuple[Indices, Indices, Indices]]
    ) -> list[Finding]:
        """Give a type and a sense to supplied (connective, Arg1, Arg2) tokens."""
        links = self.links.predict(document) if self.links else {}
        findings = []
        for connective, arg1, arg2 in spans:
            pair = Pair(document, arg1, arg2, clusters=self.clusters, links=links)
            if connective:
                end = document.sentence_of(connective[0]).end
                signal = Connective(document, tuple(n for n in connective if n < end))
                [(sense, _)] = self.senses.predict([Arguments(document, arg1, arg2, signal)])
                findings.append(Finding(RelationType.EXPLICIT, connective, pair, sense, 1.0))
            else:
                sense = self._implicit_sense(pair)
                kind = _TYPE_OF_SENSE.get(sense, RelationType.IMPLICIT)
                findings.append(Finding(kind, (), pair, sense, 1.0))
        return findings

    def _implicit_sense(self, pair: Pair) -> str:
        first, second = pair.sentence_numbers
        anchor = anchor_of(pair.document, pair.arg2[0])
        if self.clauses and first == second and anchor is not None:
            for found in self.clauses.score([Connective(pair.document, (anchor,))]):
                return found.sense
        assert self.pair_senses, "the parser checks for non-explicit stages"
        return self.pair_senses.predict([pair])[0][0]
