"""Evaluation results as tables, from the same data that `--json` prints."""

from typing import Any

from crfdisc.cli.terminal import print_table
from crfdisc.formats.escaping import one_line
from crfdisc.scoring.matching import MEASURES
from crfdisc.scoring.scores import SCOPES

_COLUMNS = ("P", "R", "F1", "correct", "predicted", "gold")
_ROWS = [(s, m) for s in SCOPES for m in MEASURES if (s, m) != ("non-explicit", "connective")]


def _cells(score: dict[str, float]) -> list[object]:
    shares = (f"{100 * score[key]:.1f}" for key in ("precision", "recall", "f1"))
    return [*shares, score["correct"], score["predicted"], score["gold"]]


def _print_subsets(title: str, subsets: dict[str, Any]) -> None:
    print()
    print_table((title, *_COLUMNS), ([name, *_cells(score)] for name, score in subsets.items()))


def print_scores(facts: dict[str, Any]) -> None:
    rows = ([scope, measure, *_cells(facts[scope][measure])] for scope, measure in _ROWS)
    print_table(("relations", "measure", *_COLUMNS), rows, labels=2)
    _print_subsets("sense", facts["senses"])
    _print_analyses(facts)
    print(f"\n{facts['signature']}")


def _print_analyses(facts: dict[str, Any]) -> None:
    if agreed := facts.get("agreement"):
        same, kappa = (
            "none" if agreed[x] is None else f"{agreed[x]:.2f}" for x in ("same_sense", "kappa")
        )
        print(f"\nagreement on {agreed['shared']} shared relations' senses: {same}, kappa {kappa}")
    if "by" in facts:
        _print_subsets("explicit, both arguments", facts["by"])
    if "coverage" in facts:
        print()
        rows = ([f"{value:.3f}" for value in row.values()] for row in facts["coverage"])
        print_table(
            ("coverage", "least confidence", "mean confidence", "precision"), rows, labels=0
        )
    for kind, found in facts.get("errors", {}).items():
        print(f"\n{found['count']}  {kind}")
        for example in found["examples"]:
            print(f"  {one_line(example['document'])}")
            for side in ("gold", "system"):
                if x := example[side]:
                    shown = f"[{x['arg1']}] {x['connective']} [{x['arg2']}] {x['sense']}"
                    print(f"    {side:7}{one_line(shown)}")


def print_comparison(facts: dict[str, Any]) -> None:
    rows = []
    for scope, measure in _ROWS:
        scores = (f"{100 * system[scope][measure]['f1']:.1f}" for system in facts["systems"])
        change, low, high, p = facts["differences"][scope][measure].values()
        interval = f"{100 * low:+.1f} to {100 * high:+.1f}"
        rows.append([scope, measure, *scores, f"{100 * change:+.1f}", interval, f"{p:.3f}"])
    header = "relations", "measure", "first F1", "second F1", "change", "95% interval", "p"
    print_table(header, rows, labels=2)
    for order, system in zip(("first", "second"), facts["systems"], strict=True):
        print(f"\n{order}: {one_line(system['file'])}  {system['signature']}")
        _print_analyses(system)
