"""Compare our C4.5 with Weka's J48 on the connective data. Needs Debian's `weka`.

python benchmarks/j48.py GUM
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import crfdisc
from crfdisc.core.connectives import HEADS
from crfdisc.features.catalogue import FeatureSet
from crfdisc.learners.c45 import C45Classifier
from crfdisc.stages.connectives import Lexicon, candidate_labels

J48 = ["java", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48"]

Table = list[dict[str, str]]


def examples(gum: str, split: str) -> Table:
    lexicon, features = Lexicon(sorted(HEADS)), FeatureSet.choose("Connective", ["clac_connective"])
    table = []
    for gold in crfdisc.read(gum, split=split):
        found = lexicon.candidates(gold.document, gold.document.sentences)
        for candidate, label in zip(found, candidate_labels(gold, found), strict=True):
            table.append(features.row(candidate) | {"label": label})
    return table


def write_arff(table: Table, values: dict[str, list[str]], path: Path) -> None:
    """Write each value as its number, which needs no quoting. Unseen values share the last."""
    numbers = {name: {value: n for n, value in enumerate(each)} for name, each in values.items()}
    header = [
        f"@attribute {name} {{{','.join(map(str, range(len(each) + (name != 'label'))))}}}"
        for name, each in values.items()
    ]
    rows = [
        ",".join(str(numbers[name].get(value, len(values[name]))) for name, value in row.items())
        for row in table
    ]
    path.write_text("\n".join(["@relation connectives", *header, "@data", *rows]))


def j48_predictions(train: Table, dev: Table) -> list[str]:
    # Declaring dev's values too would change which attributes J48 takes to have many values.
    values = {name: sorted({row[name] for row in train}) for name in train[0]}
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "train.arff"), Path(folder, "dev.arff")
        write_arff(train, values, first)
        write_arff(dev, values, second)
        printed = subprocess.check_output([*J48, "-t", first, "-T", second, "-p", "0"], text=True)
    return [values["label"][int(n)] for n in re.findall(r"\d+:\d+ +\d+:(\d+)", printed)]


def main(gum: str) -> None:
    train, dev = examples(gum, "train"), examples(gum, "dev")
    theirs = np.array(j48_predictions(train, dev))
    labels, truth = ([row.pop("label") for row in table] for table in (train, dev))
    ours = C45Classifier().fit(train, labels).predict(dev)
    print(f"{len(train):,} training candidates, {len(dev):,} in dev")
    print(f"accuracy: ours {np.mean(ours == truth):.2%}, J48 {np.mean(theirs == truth):.2%}")
    print(f"agreement: {np.mean(ours == theirs):.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
