"""Writing a run's output so that it is never half-written, and can be resumed."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crfdisc.core.errors import UsageError
from crfdisc.formats.files import write_files
from crfdisc.formats.writers.writer import Rendered, Writer


def work_folder(target: Path) -> Path:
    return Path(f"{target.resolve()}.partial")


def check_not_input(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, or an existing file in a folder that will be read."""
    for path in filter(Path.exists, inputs) if target.exists() else ():
        if target.samefile(path) or path.resolve() in target.resolve().parents:
            raise UsageError(f"{target}: is among the inputs; choose another name for -o")


class ResumableOutput:
    """Builds the output in `NAME.partial/`, and moves it to its name when all is done.

    A journal there opens with the run's settings. After each document's output is written,
    it gains a line with the document's ID and the output's size, which is where a resumed
    run picks up.
    """

    def __init__(self, target: Path, writer: Writer, settings: Any, *, resume: bool) -> None:
        self.done: set[str] = set()
        self._target, self._writer = target.resolve(), writer
        self._work = work_folder(target)
        self._journal, self._output = self._work / "journal", self._work / "output"
        if writer.writes_folder and target.exists() and (target.is_file() or any(target.iterdir())):
            raise UsageError(f"{target}: already holds something; choose a new folder")
        if not writer.writes_folder and target.exists() and not target.is_file():
            raise UsageError(f"{target}: is a folder or a device; give -o the name of a file")
        # The last line is empty, or was cut short by a kill.
        lines = self._journal.read_text().split("\n")[:-1] if self._journal.exists() else []
        if resume and len(lines) > 1:
            self._resume(lines, settings)
        else:
            self._start(settings)

    def _start(self, settings: Any) -> None:
        if self._work.exists() and {path.name for path in self._work.iterdir()} - {
            "journal",
            "output",
        }:
            raise UsageError(f"{self._work}: is in the way; move it, or choose another output name")
        shutil.rmtree(self._work, ignore_errors=True)
        self._work.mkdir(parents=True)
        self._journal.write_text(f"{json.dumps(settings)}\n")
        if self._writer.writes_folder:
            self._output.mkdir()
        else:
            self._append(self._writer.header())

    def _resume(self, lines: list[str], settings: Any) -> None:
        if lines[0] != json.dumps(settings):
            raise UsageError(
                f"{self._work}: comes from other inputs or options; repeat that command, "
                "or drop --resume to start again"
            )
        entries = list(map(json.loads, lines[1:]))
        if not self._output.exists() or self._output.stat().st_size < entries[-1][1]:
            self._start(settings)  # the output was lost, or had been moved into place
            return
        self.done = {name for name, _ in entries}
        os.truncate(self._journal, sum(len(line) + len(os.linesep) for line in lines))
        if not self._writer.writes_folder:
            os.truncate(self._output, entries[-1][1])

    def _append(self, text: str) -> int:
        with self._output.open("ab") as file:
            file.write(text.encode())
            return file.tell()

    def write(self, name: str, rendered: Rendered) -> None:
        size = 0
        if isinstance(rendered, str):
            size = self._append(rendered)
        else:
            write_files(self._output, rendered)
        with self._journal.open("a") as journal:
            journal.write(f"{json.dumps([name, size])}\n")
        self.done.add(name)

    def finish(self) -> None:
        if not self._writer.writes_folder:
            self._append(self._writer.footer())
        self._output.replace(self._target)
        self.discard()

    def discard(self) -> None:
        shutil.rmtree(self._work)


def save_whole(target: Path, text: str, *, inputs: Iterable[Path]) -> None:
    """Write a file that is already complete, with the same care."""
    check_not_input(target, inputs)
    output_file = ResumableOutput(target, Writer(to_file=True), None, resume=False)
    output_file.write(target.name, text)
    output_file.finish()
