"""Scoring one stage, end to end or on gold input."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.relation import RelationType
from crfdisc.model.recipe import NON_EXPLICIT
from crfdisc.model.stages import Stages
from crfdisc.scoring.matching import Counts
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.stages.findings import Finding, ScoredConnective
from crfdisc.stages.gold import gold_connectives
from crfdisc.training.derived import derived_gold

_MEASURES = {"connectives": "connective", "senses": "full", "pair_senses": "full", "links": "full"}


def target_of(stage: str) -> tuple[str, str]:
    """Name the scope and the measure that a stage is judged by."""
    return "non-explicit" if stage in NON_EXPLICIT else "explicit", _MEASURES.get(stage, "both")


class Measure(NamedTuple):
    """How a stage is scored. See `ablate`."""

    stage: str
    gold_input: bool
    derived: bool

    def counts(self, stages: Stages, corpus: Sequence[Annotation]) -> Mapping[str, Counts]:
        to_pdtb = stages.trimmer and stages.trimmer.derived and any(x.units for x in corpus)
        stages = stages.untrimmed() if to_pdtb and not self.derived else stages
        output = {}
        for gold in corpus:
            if self.gold_input and self.stage != "connectives":
                findings = _on_gold_input(stages, self.stage, gold)
                findings = stages.trimmed(findings, stages.voices(gold.document))
            else:
                findings = stages.find(gold.document, non_explicit=self.stage in NON_EXPLICIT)
            output[gold.document.id] = list(
                map(Record.of, stages.relations(gold.document, findings))
            )
        truth = {x.document.id: Gold.of(derived_gold(x) if self.derived else x) for x in corpus}
        return Scorer().score(truth, output).counts(*target_of(self.stage))


def _on_gold_input(stages: Stages, stage: str, gold: Annotation) -> list[Finding]:
    """Give sense stages the gold arguments, and the others the gold connectives."""
    if target_of(stage)[1] == "full":
        spans = [
            (
                r.connective.indices if r.connective and r.type is RelationType.EXPLICIT else (),
                r.arg1.indices,
                r.arg2.indices,
            )
            for r in gold
            if stages.pair_senses or r.type is RelationType.EXPLICIT
        ]
        return stages.label(gold.document, spans)
    explicit = stages.explicit(
        [ScoredConnective(connective, 1.0) for connective, _ in gold_connectives(gold)]
    )
    return stages.non_explicit(gold.document, explicit) if stage in NON_EXPLICIT else explicit
