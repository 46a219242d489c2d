"""A recipe's trained stages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

from crfdisc.core.document import Document
from crfdisc.core.relation import Relation, Span
from crfdisc.stages.classifier import NO, Classifier
from crfdisc.stages.confidence import Calibrator
from crfdisc.stages.findings import Finding
from crfdisc.stages.non_explicit import NonExplicitStages

_SENSE_STAGES = ("senses", "pair_senses", "clauses")


@dataclass(frozen=True)
class Stages(NonExplicitStages):
    """A field for each section of the recipe."""

    calibrator: Calibrator | None = None

    @property
    def classifiers(self) -> dict[str, Classifier]:
        stages = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: stage.classifier for name, stage in stages if hasattr(stage, "classifier")}

    @property
    def sense_inventory(self) -> list[str]:
        classifiers = (x for name, x in self.classifiers.items() if name in _SENSE_STAGES)
        return sorted(
            {sense for classifier in classifiers for sense in classifier.learner.classes} - {NO}
        )

    def find(self, document: Document, *, non_explicit: bool) -> list[Finding]:
        findings = self.explicit(self.connectives.predict(document))
        findings += self.non_explicit(document, findings) if non_explicit else []
        return sorted(findings, key=lambda found: (found.connective or found.pair.arg2)[0])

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
