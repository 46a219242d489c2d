"""Scoring one stage, end to end or on gold input."""

from collections.abc import Mapping, Sequence

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.relation import RelationType
from crfdisc.model.recipe import NON_EXPLICIT
from crfdisc.model.stages import Stages
from crfdisc.scoring.matching import Counts
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.stages.findings import Finding, ScoredConnective
from crfdisc.stages.gold import gold_connectives

_MEASURES = {"connectives": "connective", "senses": "full", "pair_senses": "full", "links": "full"}


def target_of(stage: str) -> tuple[str, str]:
    """Name the scope and the measure that a stage is judged by."""
    return "non-explicit" if stage in NON_EXPLICIT else "explicit", _MEASURES.get(stage, "both")


def stage_counts(
    stages: Stages, stage: str, corpus: Sequence[Annotation], gold_input: bool
) -> Mapping[str, Counts]:
    output = {}
    for gold in corpus:
        if gold_input and stage != "connectives":
            findings = _on_gold_input(stages, stage, gold)
        else:
            findings = stages.find(gold.document, non_explicit=stage in NON_EXPLICIT)
        output[gold.document.id] = list(map(Record.of, stages.relations(gold.document, findings)))
    truth = {gold.document.id: Gold.of(gold) for gold in corpus}
    return Scorer().score(truth, output).counts(*target_of(stage))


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
