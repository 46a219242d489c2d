"""Trained objects as JSON, arrays and native files. Nothing here runs stored code."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from crfdisc.core.errors import ModelError
from crfdisc.features.catalogue import Feature, FeatureSet
from crfdisc.model.format import FORMAT_VERSION, KINDS, MIGRATIONS, SUFFIXES

STRUCTURE, ARRAYS = "model.json", "arrays.npz"

_NAMES = {kind.type: name for name, kind in KINDS.items()}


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
            items = [(key, plain(item, f"{name}.{key}")) for key, item in value.items()]
            return {"kind": "mapping", "items": items}
        if isinstance(value, list):
            return [plain(item, f"{name}.{number}") for number, item in enumerate(value)]
        if is_dataclass(value):
            kind = _NAMES[type(value)]
            return {"kind": kind} | {
                key: plain(
                    getattr(value, attribute), f"{name}.{key}".lstrip("."), SUFFIXES.get(key, "")
                )
                for key, attribute in KINDS[kind].attributes.items()
            }
        return value

    files[STRUCTURE] = json.dumps(plain(model, ""), separators=(",", ":")).encode()
    if arrays:
        np.savez(buffer := io.BytesIO(), **arrays)
        files[ARRAYS] = buffer.getvalue()
    return files


def decode(files: Mapping[str, bytes], own: Iterable[Feature] | None, version: int) -> Any:
    """Rebuild what `encode` took apart in some version of the format.

    `own` supplies the user's feature functions. With None, the result can only be inspected.
    """
    arrays = np.load(io.BytesIO(files[ARRAYS]), allow_pickle=False) if ARRAYS in files else {}
    supplied = tuple(own or ())

    def build(table: dict[str, Any]) -> Any:
        for older in range(version, FORMAT_VERSION):
            table = MIGRATIONS[older](table)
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
                made = KINDS[kind]
                return made.type(**{made.attributes[key]: x for key, x in table.items()})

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
