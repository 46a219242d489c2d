"""Files as text."""

import codecs
import hashlib
import io
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote, unquote

from charset_normalizer import from_bytes

from crfdisc.core.errors import InputError, UsageError

MAX_FILE_BYTES = 1_000_000_000
BOM = "\ufeff"

logger = logging.getLogger(__name__)

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = {
    b"%PDF-": "a PDF file; read it with --from pdf",
    b"PK\x03\x04": "a zip file; unpack it, or read a .docx or .xlsx with --from docx or xlsx",
    OLD_OFFICE: "an old or locked Office file; save it as .docx or .xlsx, with no password",
    b"{\\rtf": "an RTF file; save it as .docx or plain text",
    b"\x1f\x8b": "a gzip file; unpack it",
}
# Marks that Windows forbids, and parts that lead elsewhere or that a reader would skip.
_UNSAFE_NAME = re.compile(r'[<>:"|?*\\\x00-\x1f\ud800-\udfff]|(?:^|/)(?:[./]|~\$|\d+/|$)')
_LONGEST_NAME = 200
_CHUNK = 1 << 22


def read_stream(stream: BinaryIO, source: str, limit: int) -> bytes:
    """Read in chunks, since a pipe has no size and may have no end."""
    data = io.BytesIO()
    while data.tell() <= limit and (chunk := stream.read(_CHUNK)):
        data.write(chunk)
    _check_size(data.tell(), source, limit)
    return data.getvalue()


def _check_size(size: int, source: str, limit: int) -> None:
    if size > limit:
        raise InputError(f"{source}: over the limit of {limit:,} bytes; split it")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        _check_size(path.stat().st_size, str(path), limit)
        with path.open("rb") as file:
            return read_stream(file, str(path), limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path and its permissions") from error


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, without the BOM and with one kind of newline."""
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise InputError(f"{source}: this is {kind}")
    candidates = [_codec(encoding)] if encoding else ["utf-8", "utf-16", "cp1252"]
    if candidates == ["utf-16"]:
        candidates += ["utf-16-le", "utf-16-be"]
    if "utf-8" in candidates and (stray := _stray_byte(data)):
        if not encoding:
            raise InputError(
                f"{source}:{stray} is not UTF-8, though the rest is; remove it, "
                "or choose with --encoding utf-8 or --encoding cp1252"
            )
        logger.warning("%s:%s is not UTF-8, and is read as \ufffd", source, stray)
        data = data.decode(errors="replace").encode()
    # No threshold: trees and tables look like noise to the detector.
    matches = from_bytes(
        data, cp_isolation=candidates, threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda m: m.encoding == "cp1252", default=None)  # it fits anything
    if match is None or "\0" in (text := str(match)):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(
            f"{source}: binary data, NUL characters, or text that is not {expected}; "
            "save it as UTF-8 or name its encoding with --encoding"
        )
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def _stray_byte(data: bytes) -> str | None:
    """Place the first fault of a file that is mostly UTF-8, which Windows-1252 would garble."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        text = data.decode(errors="ignore")
        sound, faults = (
            len(text) - len(text.encode("ascii", "ignore")),
            len(data) - len(text.encode()),
        )
        if sound >= faults and b"\0" not in data:
            line = data.count(b"\n", 0, error.start) + 1
            return f"{line}: byte {error.start:,} (0x{data[error.start]:02X})"
    return None


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError as error:
        raise UsageError(f"unknown encoding '{encoding}'; use a name such as latin-1") from error


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), encoding)


def parse_json(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{source}:{first_line + error.lineno - 1}"
        raise InputError(f"{place}: not valid JSON ({error.msg}); mend that line") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{source}:{first_line}: JSON too deep or large; flatten it") from error


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank after its 1-based number."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def child(folder: Path, *names: str) -> Path | None:
    """Find the first of `names` in a folder, in any letter case."""
    present = {path.name.lower(): path for path in folder.iterdir()} if folder.is_dir() else {}
    return next((present[name.lower()] for name in names if name.lower() in present), None)


def walk(folder: Path, report: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Yield the files under a folder in a stable order, skipping hidden ones and linked folders.

    With `report`, a folder that cannot be read is passed to it, and the walk goes on.
    """
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        if report is None:
            raise
        report(error)
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")):  # hidden, or one of Office's lock files
            continue
        if not entry.is_dir(follow_symlinks=False):
            yield from [] if os.path.isdir(entry) else [Path(entry)]  # noqa: PTH112 - never raises
        elif not (
            entry.name.endswith("_files") and _is_saved_page(entry.path.removesuffix("_files"))
        ):
            yield from walk(Path(entry), report)


def _is_saved_page(stem: str) -> bool:
    """A browser keeps the scripts and pictures of `page.html` in `page_files`."""
    return any(Path(f"{stem}{suffix}").exists() for suffix in (".html", ".htm"))


def file_name(name: str) -> str:
    """Spell a document's ID as a relative path that any system takes. `unquote` undoes it."""
    if not _UNSAFE_NAME.search(name) and unquote(name) == name:
        spelt = name
    else:
        spelt = quote(name, safe=" ", errors="surrogatepass").replace(".", "%2E")
    if any(len(part.encode()) > _LONGEST_NAME for part in spelt.split("/")):
        digest = hashlib.sha256(spelt.encode()).hexdigest()[:16]
        return f"{quote(spelt, safe=' %')[: _LONGEST_NAME - 20]}-{digest}"
    return spelt


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    """Write texts under a folder. Their names hold document IDs, which must not lead out of it."""
    for name, text in files.items():
        if {"", ".", ".."} & set(re.split(r"[/\\]", name)) or "\0" in name:
            raise InputError(f"{name}: cannot name a file; give the document another ID")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a new folder beside `folder`, which takes its place only once it is complete."""
    folder = folder.resolve()
    fresh, old = (folder.with_name(f".{folder.name}.{os.getpid()}.{x}") for x in ("new", "old"))
    fresh.mkdir(parents=True)
    try:
        yield fresh
        if folder.exists():
            folder.rename(old)
        fresh.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)
