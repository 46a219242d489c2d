"""The order of the stages that find explicit relations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crfdisc.core.document import Document
from crfdisc.core.relation import RelationType, tidy
from crfdisc.features.candidates import Arguments, Connective
from crfdisc.stages import rules
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.attributions import AttributionFinder, Voices
from crfdisc.stages.connectives import ConnectiveFinder
from crfdisc.stages.findings import Finding, ScoredConnective, Trace
from crfdisc.stages.openers import is_doubled
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.segmenter import Segmenter
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer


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
    attributions: AttributionFinder | None = None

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
                sense_chance,
            )
            for (trace, (connective, chance)), (sense, sense_chance) in zip(
                kept, senses, strict=True
            )
        ]

    def arguments(self, connectives: Sequence[Connective]) -> list[Trace | None]:
        """Find the arguments of each connective, where there are two."""
        chosen = self.choose([self.propose(connective) for connective in connectives])
        return [self._mended(each) if each else None for each in chosen]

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

    def _mended(self, chosen: Arguments) -> Trace:
        if self.trimmer and not self.trimmer.runs_last:
            return self.trimmer.predict(chosen, Voices(chosen.document))
        return Trace(chosen, [], chosen)

    def voices(self, document: Document) -> Voices:
        return self.attributions.predict(document) if self.attributions else Voices(document)

    def trimmed(self, findings: Sequence[Finding], voices: Voices) -> list[Finding]:
        """Bring the explicit relations among `findings`, in text order, to the PDTB's spans."""
        if not self.trimmer or not self.trimmer.runs_last:
            return list(findings)
        result = []
        for found in _undoubled(findings) if self.trimmer.derived else findings:
            if found.trace:
                trace = self.trimmer.predict(found.trace.trimmed, voices)
                trimmed, trace = trace.trimmed, trace._replace(chosen=found.trace.chosen)
                found = found._replace(pair=trimmed, segmentation=trimmed.probability, trace=trace)
            result.append(found)
        return result


def _undoubled(findings: Sequence[Finding]) -> list[Finding]:
    """Give "and therefore" one relation: the second word's sense, with the surer arguments."""
    result: list[Finding] = []
    last = -1  # the place of the latest explicit relation
    for found in findings:
        document, before = found.pair.document, result[last] if last >= 0 else None
        if found.trace and before and is_doubled(document, before.connective, found.connective):
            both = (*before.connective, *found.connective)
            surer = max(result.pop(last), found, key=lambda each: each.segmentation)
            assert surer.trace
            arg1, arg2 = (tidy(document, set(x) - set(both), both) for x in surer.pair.both)
            if arg1 and arg2:
                trimmed = replace(surer.trace.trimmed, arg1=arg1, arg2=arg2)
                found = found._replace(connective=both, trace=surer.trace._replace(trimmed=trimmed))
        last = len(result) if found.trace else last
        result.append(found)
    return result
