"""The pretrained model that the encoder starts from. We ship only what differs from it."""

import hashlib
import logging
import os
from collections.abc import Mapping
from pathlib import Path

from crfdisc.core.errors import ModelError, require_extra

ROBERTA = "FacebookAI/roberta-base"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
FOLDER_VARIABLE = "CRFDISC_BASE"

_REVISIONS = {ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_SIZES = {ROBERTA: " (500 MB)"}

logger = logging.getLogger(__name__)


def base_files(base: str) -> dict[str, Path]:
    """Look in the user's folder, or in the hub's cache, and else download."""
    require_extra("large", "torch", "safetensors", "huggingface_hub", purpose="the large model")
    named = os.environ.get(FOLDER_VARIABLE)
    if not named and not Path(base).is_dir() and not Path(base).is_absolute():
        return {name: _from_hub(base, name) for name in (WEIGHTS, TOKENIZER)}
    files = {name: Path(named or base, name) for name in (WEIGHTS, TOKENIZER)}
    for path in files.values():
        if not path.is_file():
            raise ModelError(
                f"{path}: missing; set {FOLDER_VARIABLE} to a folder with {base}'s files"
            )
    return files


def _from_hub(base: str, name: str) -> Path:
    import huggingface_hub as hub

    revision = _REVISIONS.get(base)
    try:
        if isinstance(cached := hub.try_to_load_from_cache(base, name, revision=revision), str):
            return Path(cached)
        if name == WEIGHTS and not hub.constants.HF_HUB_OFFLINE:
            logger.warning("downloading %s%s from huggingface.co, once", base, _SIZES.get(base, ""))
        return Path(hub.hf_hub_download(base, name, revision=revision))
    except Exception as error:  # the client passes on its HTTP library's errors too
        raise ModelError(
            f"{base}: cannot be downloaded ({type(error).__name__}); connect to the network, or "
            f"set {FOLDER_VARIABLE} to a folder with its {WEIGHTS} and {TOKENIZER}"
        ) from error


def checksums_of(files: Mapping[str, Path]) -> dict[str, str]:
    found = {}
    for name, path in files.items():
        with path.open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def checked_files(base: str, checksums: Mapping[str, str]) -> dict[str, Path]:
    files = base_files(base)
    for name, checksum in checksums_of(files).items():
        if checksum != checksums[name]:
            raise ModelError(
                f"{files[name]}: not the {base} that this model was trained on, as its checksum "
                "differs; delete it and get it again"
            )
    return files
