"""The trained stages, run in order on a document that has its trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, Relation, RelationType, Span, tidy
from crfdisc.core.senses import map_sense
from crfdisc.features.candidates import Arguments, Connective, Pair
from crfdisc.stages import rules
from crfdisc.stages.altlex import find_altlex
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.clauses import ClauseFinder, anchor_of
from crfdisc.stages.confidence import Calibrator, Finding
from crfdisc.stages.connectives import ConnectiveFinder, Found
from crfdisc.stages.judge import NO, Judge
from crfdisc.stages.links import LinkParser
from crfdisc.stages.pairs import PairFinder, PairSenseLabeller
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.segmenter import Segmenter
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer

_SENSE_STAGES = ("senses", "pair_senses", "clauses")
_TYPE_OF_SENSE = {"EntRel": RelationType.ENTREL, "Hypophora": RelationType.HYPOPHORA}


@dataclass(frozen=True)
class Stages:
    """A field for each section of the recipe. Without a segmenter, the rules find arguments."""

    connectives: ConnectiveFinder
    senses: SenseLabeller
    position: rules.PositionClassifier | None = None
    segmenter: Segmenter | None = None
    ranker: ProposalRanker | None = None
    antecedent: AntecedentRanker | None = None
    trimmer: Trimmer | None = None
    links: LinkParser | None = None
    pairs: PairFinder | None = None
    pair_senses: PairSenseLabeller | None = None
    clauses: ClauseFinder | None = None
    calibrator: Calibrator | None = None
    clusters: dict[str, str] = field(default_factory=dict, repr=False)
    altlex: bool = False

    @property
    def judges(self) -> dict[str, Judge]:
        stages = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: stage.judge for name, stage in stages if hasattr(stage, "judge")}

    @property
    def sense_inventory(self) -> list[str]:
        judges = (x for name, x in self.judges.items() if name in _SENSE_STAGES)
        return sorted({sense for judge in judges for sense in judge.learner.classes} - {NO})

    def find(self, document: Document, *, non_explicit: bool) -> list[Finding]:
        findings = self.explicit(self.connectives.predict(document))
        findings += self.non_explicit(document, findings) if non_explicit else []
        return sorted(findings, key=lambda found: (found.connective or found.pair.arg2)[0])

    def explicit(self, found: Sequence[Found]) -> list[Finding]:
        chosen = self.arguments([each.connective for each in found])
        kept = [(x, each.probability) for x, each in zip(chosen, found, strict=True) if x]
        senses = self.senses.predict([arguments for arguments, _ in kept])
        return [
            Finding(RelationType.EXPLICIT, x.connective.indices, x, sense, chance, x.probability)
            for (x, chance), sense in zip(kept, senses, strict=True)
        ]

    def arguments(self, connectives: Sequence[Connective]) -> list[Arguments | None]:
        """Find the arguments of each connective, where there are two."""
        chosen = self.choose([self.propose(connective) for connective in connectives])
        return [self.trimmer.predict(x) if x and self.trimmer else x for x in chosen]

    def propose(self, connective: Connective) -> list[Arguments]:
        if self.segmenter is None:
            return rules.extract(connective, self.position)
        return self.segmenter.predict(connective, self.ranker.count if self.ranker else 1)

    def choose(self, proposals: Sequence[list[Arguments]]) -> list[Arguments | None]:
        if self.ranker:
            chosen = self.ranker.predict(proposals)
        else:
            chosen = [rivals[0] if rivals else None for rivals in proposals]
        return [self.antecedent.predict(x) if x and self.antecedent else x for x in chosen]

    def non_explicit(self, document: Document, explicit: Sequence[Finding]) -> list[Finding]:
        return [*self._within(document, explicit), *self._between(document, explicit)]

    def _within(self, document: Document, explicit: Sequence[Finding]) -> Iterator[Finding]:
        found = self.clauses.predict(document) if self.clauses else []
        known = {each.connective: each.pair for each in explicit}
        for (anchor, sense, chance), own in zip(
            found, self.arguments([each.anchor for each in found]), strict=True
        ):
            pair = known.get(anchor.indices, own)
            if own and pair and pair.arg1[0] in anchor.sentence.indices:
                arg2 = tidy(document, {*anchor.indices, *pair.arg2}, pair.arg1)
                whole = Pair(document, pair.arg1, arg2)
                yield Finding(RelationType.IMPLICIT, (), whole, sense, chance, own.probability)

    def _between(self, document: Document, explicit: Sequence[Finding]) -> Iterator[Finding]:
        if not self.pairs or not self.pair_senses:
            return
        links = self.links.predict(document) if self.links else {}
        joined = (each.pair.both for each in explicit)
        found = self.pairs.predict(document, joined, self.clusters, links)
        senses = self.pair_senses.predict([pair for pair, _ in found])
        for (pair, chance), sense in zip(found, senses, strict=True):
            kind = _TYPE_OF_SENSE.get(sense, RelationType.IMPLICIT)
            yield self._as_altlex(pair, chance) or Finding(kind, (), pair, sense, chance)

    def _as_altlex(self, pair: Pair, chance: float) -> Finding | None:
        if self.altlex and self.pair_senses and (found := find_altlex(pair)):
            phrase, sense = found
            rest = replace(pair, arg2=tidy(pair.document, pair.arg2[len(phrase) :]))
            for name in (sense, map_sense(sense, "conll"), map_sense(sense, "level1")):
                if rest.arg2 and name in self.pair_senses.judge.learner.classes:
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
                [sense] = self.senses.predict([Arguments(document, arg1, arg2, signal)])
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
        return self.pair_senses.predict([pair])[0]

    def relations(self, document: Document, findings: Sequence[Finding]) -> tuple[Relation, ...]:
        """Make relations over `document`, which has the findings' tokens."""
        chances = [found.detection * found.segmentation for found in findings]
        confidences = self.calibrator.predict(findings) if self.calibrator else chances
        return tuple(
            Relation(
                found.type,
                Span(document, found.connective) if found.connective else None,
                Span(document, found.pair.arg1),
                Span(document, found.pair.arg2),
                (found.sense,),
                round(confidence, 4),
            )
            for found, confidence in zip(findings, confidences, strict=True)
        )
