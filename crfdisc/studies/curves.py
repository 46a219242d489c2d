"""Scores as a threshold moves: relaxed matching, and precision against coverage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from crfdisc.core.annotation import Record
from crfdisc.formats.writers.figures import new_figure
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.scoring.scores import Scores

THRESHOLDS = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
COVERAGES = (0.1, 0.25, 0.5, 0.75, 1.0)
_LINES = {"arg1": "Arg1", "arg2": "Arg2", "both": "Arg1 and Arg2", "full": "Overall"}


def plot_relaxed(
    scorer: Scorer, gold: Mapping[str, Gold], system: Mapping[str, Sequence[Record]], path: Path
) -> None:
    """Draw Figure 1 of Yoshida et al. (2015), over all relations."""
    figure = new_figure(path)
    axes = figure.subplots()
    relaxed = (replace(scorer, match="relaxed", threshold=t, official=False) for t in THRESHOLDS)
    results = [each.score(gold, system) for each in relaxed]
    for (measure, label), marker in zip(_LINES.items(), "os^D", strict=True):
        axes.plot(THRESHOLDS, [s["all", measure].f1 for s in results], marker=marker, label=label)
    axes.set(xlabel="Threshold", ylabel="F-score", xlim=(1.02, 0.48), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path)


def precision_by_coverage(scores: Scores) -> list[dict[str, float]]:
    """For the most confident explicit relations, give the share with all three spans right."""
    outcomes = []
    for gold, system, edges, _ in (scopes["explicit"] for scopes in scores.documents.values()):
        right = {
            j
            for i, j in edges["connective"]
            if (gold[i].arg1, gold[i].arg2) == (system[j].arg1, system[j].arg2)
        }
        confidences = enumerate(item.record.confidence for item in system)
        outcomes += [(value, j in right) for j, value in confidences if value is not None]
    outcomes.sort(key=lambda outcome: -outcome[0])
    tops = {coverage: outcomes[: round(coverage * len(outcomes))] for coverage in COVERAGES}
    return [
        {
            "coverage": coverage,
            "least_confidence": top[-1][0],
            "mean_confidence": fmean(confidence for confidence, _ in top),
            "precision": fmean(verdict for _, verdict in top),
        }
        for coverage, top in tops.items()
        if top
    ]
