"""Trained objects as JSON, arrays and native files. Nothing here runs stored code.

The kinds below and their classes' field names are the model format. A new field needs a
default, and any other change needs a new format version with a migration.
"""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from crfdisc.core.errors import ModelError
from crfdisc.features.catalogue import Feature, FeatureSet
from crfdisc.learners import convnet, crf, kernel, linear, rows, tree
from crfdisc.pipeline.stages import Stages
from crfdisc.stages import (
    antecedent,
    clauses,
    confidence,
    connectives,
    judge,
    links,
    pairs,
    ranker,
    rules,
    segmenter,
    senses,
    trimmer,
)
from crfdisc.syntax.parser import SyntaxModel

KINDS: Mapping[str, type] = {
    "stages": Stages,
    "syntax": SyntaxModel,
    "connectives": connectives.ConnectiveFinder,
    "lexicon": connectives.Lexicon,
    "position": rules.PositionClassifier,
    "segmenter": segmenter.Segmenter,
    "proposal_ranker": ranker.ProposalRanker,
    "antecedent": antecedent.AntecedentRanker,
    "trimmer": trimmer.Trimmer,
    "senses": senses.SenseLabeller,
    "links": links.LinkParser,
    "pairs": pairs.PairFinder,
    "pair_senses": pairs.PairSenseLabeller,
    "clauses": clauses.ClauseFinder,
    "calibrator": confidence.Calibrator,
    "judge": judge.Judge,
    "encoding": rows.Encoding,
    "linear": linear.Linear,
    "ranker": linear.Ranker,
    "kernel_svm": kernel.KernelSvm,
    "tree": tree.DecisionTree,
    "fork": tree.Fork,
    "crf": crf.Crf,
    "convnet": convnet.ConvNet,
}
STRUCTURE, ARRAYS = "model.json", "arrays.npz"

_NAMES = {cls: kind for kind, cls in KINDS.items()}


def encode(model: object) -> dict[str, bytes]:
    """Return the contents of each file by name."""
    files: dict[str, bytes] = {}
    arrays: dict[str, Any] = {}

    def plain(value: Any, name: str, suffix: str = "") -> Any:
        if isinstance(value, bytes):
            files[name + suffix] = value
            return {"kind": "file", "name": name + suffix}
        if isinstance(value, np.ndarray):
            arrays[name] = value
            return {"kind": "array", "name": name}
        if isinstance(value, FeatureSet):
            own = [feature.__name__ for feature in value.own]
            return {"kind": "features", "candidate": value.kind, "names": value.names, "own": own}
        if isinstance(value, dict):
            return {"kind": "mapping", "items": list(value.items())}
        if isinstance(value, list):
            return [plain(item, f"{name}.{number}") for number, item in enumerate(value)]
        if is_dataclass(value):
            return {"kind": _NAMES[type(value)]} | {
                f.name: plain(
                    getattr(value, f.name),
                    f"{name}.{f.name}".lstrip("."),
                    f.metadata.get("suffix", ""),
                )
                for f in fields(value)
            }
        return value

    files[STRUCTURE] = json.dumps(plain(model, ""), separators=(",", ":")).encode()
    if arrays:
        np.savez(buffer := io.BytesIO(), **arrays)
        files[ARRAYS] = buffer.getvalue()
    return files


def decode(files: Mapping[str, bytes], own: Iterable[Feature] | None = ()) -> Any:
    """Rebuild what `encode` took apart.

    `own` supplies the user's feature functions. With None, the result can only be inspected.
    """
    arrays = np.load(io.BytesIO(files[ARRAYS]), allow_pickle=False) if ARRAYS in files else {}
    supplied = tuple(own or ())

    def build(table: dict[str, Any]) -> Any:
        match table.pop("kind"):
            case "file":
                return files[table["name"]]
            case "array":
                return arrays[table["name"]]
            case "mapping":
                return dict(table["items"])
            case "features":
                needed = [] if own is None else table["own"]
                return _features(table["candidate"], table["names"], needed, supplied)
            case kind:
                return KINDS[kind](**table)

    return json.loads(files[STRUCTURE], object_hook=build)


def _features(
    kind: str, names: list[str], needed: list[str], own: tuple[Feature, ...]
) -> FeatureSet:
    supplied = {feature.__name__: feature for feature in own}
    if missing := [name for name in needed if name not in supplied]:
        raise ModelError(
            f"trained with features of your own ({', '.join(missing)}); pass the same functions "
            "with load(..., features=[...]) or --features FILE.py"
        )
    return FeatureSet(kind, tuple(names), tuple(supplied[name] for name in needed))
