"""Writing a run's output so that it is never half-written, and can be resumed."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, NamedTuple

from crfdisc.core.errors import UsageError
from crfdisc.formats.files import walk
from crfdisc.formats.writers.writer import Writer

_OWN_FILES = {"journal", "output", "whole", "whole-journal", "lock"}


def work_folder(target: Path) -> Path:
    return Path(f"{target.resolve()}.partial")


def is_stream(path: Path, stream: IO[Any]) -> bool:
    """Say whether a path, such as /dev/stdout, leads to an open stream's file."""
    try:
        return os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except OSError:
        return False


def check_not_input(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, whether by name, by a link or as standard input."""

    def holds(path: Path) -> bool:
        if str(path) == "-":
            return is_stream(target, sys.stdin)
        files = walk(path, lambda error: None) if path.is_dir() else [path]
        inside = path.is_dir() and path.resolve() in target.resolve().parents
        return inside or any(file.exists() and target.samefile(file) for file in [path, *files])

    if target.exists() and any(map(holds, inputs)):
        raise UsageError(f"{target}: is among the inputs; choose another name for -o")


class _Entry(NamedTuple):
    stamp: str
    start: int
    end: int


class ResumableOutput:
    """Collects the documents' parts in `NAME.partial/`, and puts the whole in place at the end.

    A journal there opens with the run's settings. It gains a line for each part: the document's
    ID, a stamp that changes with its input, and the part's place. A resumed run reuses the parts
    whose stamps still hold. A lock keeps a second run out, and dies with its process.
    """

    def __init__(self, target: Path, writer: Writer, settings: Any, *, resume: bool) -> None:
        self._target, self._writer, self._work = target.resolve(), writer, work_folder(target)
        self._journal, self._parts = self._work / "journal", self._work / "output"
        self._saved: dict[str, _Entry] = {}
        self._wanted: dict[str, str] = {}  # this run's IDs in order, with their stamps
        if writer.writes_folder and target.exists() and (target.is_file() or any(target.iterdir())):
            raise UsageError(f"{target}: already holds something; choose a new folder")
        if not writer.writes_folder and target.exists() and not target.is_file():
            raise UsageError(f"{target}: is a folder or a device; give -o the name of a file")
        self._lock = self._locked()
        # The last line is empty, or was cut short by a kill.
        lines = self._journal.read_text().split("\n")[:-1] if self._journal.exists() else []
        if resume and len(lines) > 1:
            self._resume(lines, settings)
        else:
            self._journal.write_text(f"{json.dumps(settings)}\n", newline="")
            self._parts.write_bytes(b"")

    def _locked(self) -> Any:
        from filelock import FileLock, Timeout

        self._work.mkdir(parents=True, exist_ok=True)
        if {path.name for path in self._work.iterdir()} - _OWN_FILES:
            raise UsageError(f"{self._work}: is in the way; move it, or choose another output name")
        lock = FileLock(self._work / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise UsageError(
                f"{self._target}: another run is writing it; wait for it, or choose another -o"
            ) from error
        return lock

    def _resume(self, lines: list[str], settings: Any) -> None:
        if lines[0] != json.dumps(settings):
            raise UsageError(
                f"{self._work}: comes from other inputs or options; repeat that command, "
                "or drop --resume to start again"
            )
        self._parts.touch()
        size = self._parts.stat().st_size
        sound = list(takewhile(lambda line: json.loads(line)[-1] <= size, lines[1:]))
        self._saved = {name: _Entry(*rest) for name, *rest in map(json.loads, sound)}
        os.truncate(self._journal, sum(len(line) + 1 for line in [lines[0], *sound]))

    def lacks(self, name: str, stamp: str) -> bool:
        """Give a document its place in the output, and say whether its part must be made."""
        self._wanted[name] = stamp
        return not self._has(name)

    def _has(self, name: str) -> bool:
        return name in self._saved and self._saved[name].stamp == self._wanted[name]

    @property
    def is_empty(self) -> bool:
        return not any(map(self._has, self._wanted))

    def write(self, name: str, part: str) -> None:
        with self._parts.open("ab") as file:
            start = file.tell()
            entry = _Entry(self._wanted[name], start, start + file.write(part.encode()))
        with self._journal.open("a", newline="") as journal:
            journal.write(f"{json.dumps([name, *entry])}\n")
        self._saved[name] = entry

    def _read_parts(self) -> Iterator[str]:
        with self._parts.open("rb") as file:
            for _, start, end in (self._saved[name] for name in self._wanted if self._has(name)):
                file.seek(start)
                yield file.read(end - start).decode()

    def finish(self) -> None:
        whole = self._work / "whole"
        for left in self._work.glob("whole*"):  # by a run that was killed at this point
            shutil.rmtree(left) if left.is_dir() else left.unlink()
        self._writer.save(self._read_parts, whole)
        whole.replace(self._target)
        self.discard()

    def discard(self) -> None:
        self._lock.release()
        shutil.rmtree(self._work)


def save_whole(target: Path, text: str, *, inputs: Iterable[Path]) -> None:
    """Write a file that is already complete, with the same care."""
    if is_stream(target, sys.stdout):
        sys.stdout.write(text)
        return
    check_not_input(target, inputs)
    output = ResumableOutput(target, Writer(to_file=True), None, resume=False)
    output.lacks(target.name, "")
    output.write(target.name, text)
    output.finish()
