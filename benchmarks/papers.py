"""The table of several models on one split, in the rows that the papers report.

python benchmarks/papers.py GUM SPLIT MODEL...
"""

import sys
import tempfile
from pathlib import Path

import crfdisc
from crfdisc.batch.conversion import convert
from crfdisc.formats.corpora import jsonl
from crfdisc.pipeline.analyser import Analyser
from crfdisc.pipeline.labelling import label
from crfdisc.scoring.matching import MEASURES

SCOPES = ("explicit", "non-explicit", "all")


def column(gold: list[crfdisc.Annotation], folder: Path, model: str) -> dict[str, str]:
    parser = crfdisc.load(model)
    found = list(parser.pipe(gold, non_explicit=True, trim=False))  # GDTB's own spans
    exact, partial = crfdisc.evaluate(gold, found), crfdisc.evaluate(gold, found, match="partial")
    answers = folder / "answers.jsonl"
    answers.write_text(jsonl.lines(label(Analyser.load(model, None, ()), folder, strict=False)))
    senses = crfdisc.evaluate(gold, answers)
    cells = {"explicit | connective": f"{100 * exact['explicit', 'connective'].f1:.1f}"}
    for scope in SCOPES:
        for measure in MEASURES[1:]:
            pair = (f"{100 * scores[scope, measure].f1:.1f}" for scores in (exact, partial))
            cells[f"{scope} | {measure}"] = " / ".join(pair)
        cells[f"{scope} | senses alone"] = f"{100 * senses[scope, 'full'].f1:.1f}"
    return cells


def main(gum: str, split: str, *models: str) -> None:
    gold = crfdisc.read(gum, split=split)
    with tempfile.TemporaryDirectory() as name:
        convert(gold, "conll", Path(name, "corpus"))
        columns = [column(gold, Path(name, "corpus"), model) for model in models]
    print(
        f"| relations | measure | {' | '.join(models)} |\n| --- | --- |" + " ---: |" * len(models)
    )
    for row in columns[0]:
        print(f"| {row} | {' | '.join(each[row] for each in columns)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
