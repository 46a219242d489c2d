"""Turning the stages' probabilities into the chance that a relation's spans are all right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.learners.linear import Linear, fit_logistic
from crfdisc.learners.rows import Row
from crfdisc.stages.classifier import NO, YES, NoExamples
from crfdisc.stages.findings import Finding

LEAST_EXAMPLES = 50


@dataclass(frozen=True)
class Calibrator:
    """A logistic regression on the stages' log-odds, apart for each kind of relation.

    One `of_senses` estimates instead that the relation exists with its sense.
    """

    model: Linear
    of_senses: bool = False

    @classmethod
    def fit(
        cls, findings: Sequence[Finding], right: Sequence[bool], *, of_senses: bool = False
    ) -> Calibrator:
        """Learn from predictions on documents that the stages never saw."""
        if len(findings) < LEAST_EXAMPLES or len(set(right)) < 2:
            raise NoExamples
        labels = [YES if verdict else NO for verdict in right]
        rows = [_row(found, of_senses) for found in findings]
        return cls(fit_logistic(rows, labels, min_count=1), of_senses)

    def predict(self, findings: Sequence[Finding]) -> list[float]:
        if not findings:
            return []
        rows = [_row(found, self.of_senses) for found in findings]
        return list(self.model.predict_proba(rows)[:, 1].tolist())


def _row(finding: Finding, of_senses: bool) -> Row:
    first, second = finding.pair.sentence_numbers
    kind = f"{finding.type} {'within' if first == second else 'across'}"
    row: dict[str, str | float] = {
        "kind": kind,
        f"{kind} detection": _log_odds(finding.detection),
        f"{kind} segmentation": _log_odds(finding.segmentation),
    }
    return row | {f"{kind} sense": _log_odds(finding.sense_chance)} if of_senses else row


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))
