"""The model folder: a manifest with a checksum for each file, saved atomically."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crfdisc.core.errors import InputError, ModelError, UsageError
from crfdisc.core.version import VERSION
from crfdisc.formats.files import parse_json, read_text, replacing
from crfdisc.model.format import FORMAT_VERSION

MANIFEST = "manifest.json"

_LIBRARIES = ("numpy", "scikit-learn", "python-crfsuite", "sklearn-crfsuite", "onnxruntime")
_REMEDY = "copy the model again, or retrain it"


def provenance() -> dict[str, str]:
    """Name the versions of the libraries that train a model."""
    from importlib import metadata  # slow to import, and only training needs it

    return {"crfdisc": VERSION} | {name: metadata.version(name) for name in _LIBRARIES}


def check_replaceable(folder: Path) -> None:
    """Refuse to save over anything but an empty folder or a model with nothing else in it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        ours = {MANIFEST, *read_manifest(folder)["files"]}
    except ModelError:
        ours = set()
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    if not ours or present - ours:
        raise UsageError(f"{folder}: holds something other than a model; choose a new folder")


def write_folder(folder: Path, about: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    check_replaceable(folder)
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    manifest = {"format": FORMAT_VERSION, **about, "files": checksums}
    with replacing(folder) as fresh:
        for name, data in {
            **files,
            MANIFEST: f"{json.dumps(manifest, indent=1)}\n".encode(),
        }.items():
            (fresh / name).parent.mkdir(exist_ok=True)
            (fresh / name).write_bytes(data)


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder}: no {MANIFEST}; give default, large, clac, or a folder that train wrote"
        )
    try:
        manifest = parse_json(read_text(path), str(path))
    except InputError as error:
        raise ModelError(f"{path}: damaged; {_REMEDY}") from error
    shape = {"format": int, "files": dict}
    if not isinstance(manifest, dict) or any(
        type(manifest.get(k)) is not t for k, t in shape.items()
    ):
        raise ModelError(f"{path}: not a crfdisc manifest; {_REMEDY}")
    if not 1 <= manifest["format"] <= FORMAT_VERSION:
        raise ModelError(f"{path}: format {manifest['format']} is unknown here; upgrade crfdisc")
    return manifest


def read_files(folder: Path, checksums: Mapping[str, str], prefix: str = "") -> dict[str, bytes]:
    """Read the files directly under `prefix`, verified first: CRFsuite crashes on a cut file."""
    files = {}
    for name, checksum in checksums.items():
        if name.startswith(prefix) and "/" not in (short := name.removeprefix(prefix)):
            path = folder / name
            if not path.is_file():
                raise ModelError(f"{path}: missing; {_REMEDY}")
            files[short] = path.read_bytes()
            if hashlib.sha256(files[short]).hexdigest() != checksum:
                raise ModelError(f"{path}: cut or altered, as its checksum differs; {_REMEDY}")
    return files
