"""A recipe's trained stages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from crfdisc.core.document import Document
from crfdisc.core.relation import Relation, Span
from crfdisc.stages.attributions import attributed, attribution_of
from crfdisc.stages.classifier import NO, Classifier
from crfdisc.stages.confidence import Calibrator
from crfdisc.stages.findings import Finding
from crfdisc.stages.minimal import minimal_findings
from crfdisc.stages.non_explicit import NonExplicitStages

_SENSE_STAGES = ("senses", "pair_senses", "clauses")


@dataclass(frozen=True)
class Stages(NonExplicitStages):
    """A field for each section of the recipe. `calibrator` is for the corpus's own spans."""

    calibrator: Calibrator | None = None
    trimmed_calibrator: Calibrator | None = None
    sense_calibrator: Calibrator | None = None

    @property
    def classifiers(self) -> dict[str, Classifier]:
        stages = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: x.classifier for name, x in stages if getattr(x, "classifier", None)}

    @property
    def sense_inventory(self) -> list[str]:
        classifiers = (x for name, x in self.classifiers.items() if name in _SENSE_STAGES)
        return sorted(
            {sense for classifier in classifiers for sense in classifier.learner.classes} - {NO}
        )

    def untrimmed(self) -> Stages:
        return replace(self, trimmer=None, trimmed_calibrator=None)

    def find(
        self, document: Document, *, non_explicit: bool, minimal: bool = False
    ) -> list[Finding]:
        findings = self.explicit(self.connectives.predict(document))
        findings += self.non_explicit(document, findings) if non_explicit else []
        findings.sort(key=lambda found: (found.connective or found.pair.arg2)[0])
        voices = self.voices(document)
        findings = self.trimmed(findings, voices)
        if minimal:
            findings = minimal_findings(
                findings, trimmed=bool(self.trimmer and self.trimmer.derived)
            )
        return [attributed(found, voices) for found in findings]

    def relations(self, document: Document, findings: Sequence[Finding]) -> tuple[Relation, ...]:
        """Make relations over `document`, which has the findings' tokens."""
        calibrator = self.trimmed_calibrator or self.calibrator
        confidences = [found.detection * found.segmentation for found in findings]
        of_senses = [found.detection * found.sense_chance for found in findings]
        confidences = calibrator.predict(findings) if calibrator else confidences
        of_senses = self.sense_calibrator.predict(findings) if self.sense_calibrator else of_senses
        relations = []
        for found, confidence, of_sense in zip(findings, confidences, of_senses, strict=True):
            whole, first, second = (attribution_of(report, document) for report in found.reports)
            relations.append(
                Relation(
                    found.type,
                    Span(document, found.connective) if found.connective else None,
                    Span(document, found.pair.arg1),
                    Span(document, found.pair.arg2),
                    (found.sense,),
                    round(confidence, 4),
                    attribution=whole,
                    sense_confidence=round(of_sense, 4),
                    arg1_attribution=first,
                    arg2_attribution=second,
                )
            )
        return tuple(relations)
