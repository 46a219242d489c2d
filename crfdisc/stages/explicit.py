"""The order of the stages that find explicit relations."""

from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.core.relation import RelationType
from crfdisc.features.candidates import Arguments, Connective
from crfdisc.stages import rules
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.connectives import ConnectiveFinder
from crfdisc.stages.findings import Finding, ScoredConnective, Trace
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.segmenter import Segmenter
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer, without_cuts


@dataclass(frozen=True)
class ExplicitStages:
    """Without a segmenter, the rules find the arguments."""

    connectives: ConnectiveFinder
    senses: SenseLabeller
    position: rules.PositionClassifier | None = None
    segmenter: Segmenter | None = None
    ranker: ProposalRanker | None = None
    antecedent: AntecedentRanker | None = None
    trimmer: Trimmer | None = None

    def explicit(self, found: Sequence[ScoredConnective]) -> list[Finding]:
        traces = self.arguments([each.connective for each in found])
        kept = [(x, each) for x, each in zip(traces, found, strict=True) if x]
        senses = self.senses.predict([trace.trimmed for trace, _ in kept])
        return [
            Finding(
                RelationType.EXPLICIT,
                connective.indices,
                trace.trimmed,
                sense,
                chance,
                trace.trimmed.probability,
                trace,
            )
            for (trace, (connective, chance)), sense in zip(kept, senses, strict=True)
        ]

    def arguments(self, connectives: Sequence[Connective]) -> list[Trace | None]:
        """Find the arguments of each connective, where there are two."""
        chosen = self.choose([self.propose(connective) for connective in connectives])
        return [self._trim(each) if each else None for each in chosen]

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

    def _trim(self, chosen: Arguments) -> Trace:
        cuts = self.trimmer.cuts(chosen) if self.trimmer else []
        return Trace(chosen, cuts, without_cuts(chosen, cuts))
