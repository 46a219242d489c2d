"""Saving and opening models, and the ones that ship with the package."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from crfdisc.core.errors import ModelError
from crfdisc.encoder.network import DiscourseEncoder
from crfdisc.features.catalogue import Feature
from crfdisc.model import codec
from crfdisc.model.folder import read_files, read_manifest, write_folder
from crfdisc.model.stages import Stages
from crfdisc.syntax.parser import SyntaxModel

SHIPPED = Path(__file__).parent.parent / "models"
SYNTAX, DISCOURSE = "syntax/", "discourse/"
_SHIPPED_TERMS = (
    "the code is MIT, but the shipped weights derive from an Apache-2.0 encoder and from CC BY, "
    "share-alike (BY-SA) and non-commercial (BY-NC-SA) texts; see NOTICE in the package"
)

Location = str | PathLike[str]


@dataclass(frozen=True)
class Model:
    """A trained recipe.

    One whose features read word vectors carries their `encoder`, and one with mixed stages
    carries the `discourse` network's trunk.
    """

    about: Mapping[str, Any]
    stages: Stages = field(repr=False)
    encoder: SyntaxModel | None = field(default=None, repr=False)
    discourse: DiscourseEncoder | None = field(default=None, repr=False)

    def save(self, folder: Path) -> None:
        parts = {"": self.stages, SYNTAX: self.encoder, DISCOURSE: self.discourse}
        write_folder(folder, self.about, _files(parts))


def locate(model: Location) -> Path:
    """A shipped model's name means that model; `./default` means a folder."""
    shipped = isinstance(model, str) and model.lower() in ("default", "large", "clac")
    return SHIPPED / str(model).lower() if shipped else Path(model)


def checksum_of(model: Location) -> str:
    """Identify a model by its files."""
    return hashlib.sha256(json.dumps(read_manifest(locate(model))["files"]).encode()).hexdigest()


def load_model(model: Location, features: Iterable[Feature] = ()) -> Model:
    folder = locate(model)
    manifest = read_manifest(folder)
    if codec.STRUCTURE not in manifest["files"] and SYNTAX + codec.STRUCTURE in manifest["files"]:
        raise ModelError(f"{folder}: a syntactic parser alone; pass it with --syntax")
    stages = _decode(folder, read_files(folder, manifest["files"]), features)
    uses_encoder = SYNTAX + codec.STRUCTURE in manifest["files"]
    about = {key: value for key, value in manifest.items() if key not in ("format", "files")}
    files = read_files(folder, manifest["files"], DISCOURSE)
    discourse = _decode(folder, files, ()) if files else None
    if discourse:
        _ = discourse.files  # fetch and check the base now, and not in the middle of a run
    return Model(about, stages, load_syntax(folder) if uses_encoder else None, discourse)


def describe_model(model: Location, top: int) -> dict[str, Any]:
    """Gather a folder's manifest and each stage's `top` weights or rules, without user code."""
    folder = locate(model)
    manifest, stages = read_manifest(folder), {}
    if files := read_files(folder, manifest["files"]):
        for name, classifier in _decode(folder, files, None).classifiers.items():
            stages[name] = {
                "method": str(manifest.get("recipe", {}).get(name, {}).get("method", "")),
                "features": classifier.features.names,
                "strongest": classifier.learner.describe(top)[:top],
            }
    read_files(folder, manifest["files"], DISCOURSE)
    _syntax_files(folder)
    own = "" if folder.parent == SHIPPED else "this model has its training data's terms; "
    return {**manifest, "folder": str(folder), "licence": own + _SHIPPED_TERMS, "stages": stages}


def load_syntax(model: Location) -> SyntaxModel:
    """Open what `train-syntax` wrote, or the encoder that a model carries."""
    folder = locate(model)
    files = _syntax_files(folder)
    if not files:
        raise ModelError(
            f"{folder}: no syntactic parser here; give a folder that train-syntax wrote"
        )
    syntax: SyntaxModel = _decode(folder, files, ())
    return syntax


@cache
def bundled_syntax() -> SyntaxModel:
    """The package holds its parser once, as the default model's encoder."""
    return load_syntax("default")


def save_syntax(syntax: SyntaxModel, folder: Path, about: Mapping[str, Any]) -> None:
    write_folder(folder, about, _files({SYNTAX: syntax}))


def _files(parts: Mapping[str, object]) -> dict[str, bytes]:
    encoded = ((prefix, codec.encode(part)) for prefix, part in parts.items() if part)
    return {prefix + name: data for prefix, files in encoded for name, data in files.items()}


def _syntax_files(folder: Path) -> dict[str, bytes]:
    """The shipped models share one parser, which each of their manifests vouches for."""
    holder = SHIPPED / "default" if folder.parent == SHIPPED else folder
    return read_files(holder, read_manifest(folder)["files"], SYNTAX)


def _decode(folder: Path, files: Mapping[str, bytes], features: Iterable[Feature] | None) -> Any:
    try:
        return codec.decode(files, features, read_manifest(folder)["format"])
    except ModelError as error:
        raise ModelError(f"{folder}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"{folder}: incomplete, or too new ({error}); copy it again or upgrade crfdisc"
        ) from error
