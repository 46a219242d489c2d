"""Fitting confidences to how often a trial model is right on documents that it never saw."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.relation import Indices, Relation, RelationType
from crfdisc.model.stages import Stages
from crfdisc.stages.confidence import Calibrator
from crfdisc.stages.findings import Finding
from crfdisc.training.derived import derived_gold


def with_calibrators(stages: Stages, trial: Stages, corpus: Sequence[Annotation]) -> Stages:
    """Each kind of span is judged by its own gold."""
    derived = bool(trial.trimmer and trial.trimmer.derived)
    judged = _findings(trial.untrimmed() if derived else trial, corpus)
    stages = replace(
        stages,
        calibrator=_of_spans(judged),
        sense_calibrator=Calibrator.fit(
            [found for _, findings in judged for found in findings],
            [_has_its_sense(found, gold) for gold, findings in judged for found in findings],
            of_senses=True,
        ),
    )
    if not derived:
        return stages
    trimmed = _of_spans(_findings(trial, list(map(derived_gold, corpus))))
    return replace(stages, trimmed_calibrator=trimmed)


def _findings(
    trial: Stages, corpus: Sequence[Annotation]
) -> list[tuple[Annotation, list[Finding]]]:
    return [(gold, trial.find(gold.document, non_explicit=True)) for gold in corpus]


def _of_spans(judged: Sequence[tuple[Annotation, list[Finding]]]) -> Calibrator:
    right = []
    for gold, findings in judged:
        truth = {_words(gold, [x.indices for x in Record.of(r).extents]) for r in gold}
        right += [_words(gold, found.spans) in truth for found in findings]
    return Calibrator.fit([found for _, findings in judged for found in findings], right)


def _words(gold: Annotation, spans: Iterable[Indices]) -> tuple[Indices, ...]:
    return tuple(tuple(n for n in span if gold.document.is_word[n]) for span in spans)


def _has_its_sense(found: Finding, gold: Annotation) -> bool:
    """Match by the connective or, without one, by arguments that overlap."""

    def is_same(relation: Relation) -> bool:
        if RelationType.EXPLICIT in (found.type, relation.type):
            return bool(
                relation.connective and set(relation.connective.indices) & set(found.connective)
            )
        spans = zip((relation.arg1, relation.arg2), found.pair.both, strict=True)
        return all(set(span.indices) & set(indices) for span, indices in spans)

    return any(found.sense in relation.senses and is_same(relation) for relation in gold)
