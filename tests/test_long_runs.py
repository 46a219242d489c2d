"""Runs that are doubled, killed, resumed, or pointed at awkward places."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import crfdisc
from crfdisc.batch import inputs
from crfdisc.cli import writing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and devices")

COMMAND = [sys.executable, "-m", "crfdisc", "segment"]
RAINED = "We left because it rained."


@pytest.fixture(scope="module")
def texts(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for number in range(80):
        (folder / f"{number:02}.txt").write_text((root / "data" / "sample.txt").read_text() * 2)
    return folder


def started(*arguments, output):
    """Start a run, and wait until it has saved a few documents."""
    process = subprocess.Popen(
        [*COMMAND, *arguments, "-o", output], stderr=subprocess.PIPE, text=True
    )
    journal = Path(f"{output}.partial", "journal")
    while not (journal.exists() and journal.read_text().count("\n") > 3):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.01)
    return process


def documents(output):
    return [(row["DocID"], row["Arg2"]["RawText"]) for row in map(json.loads, output.splitlines())]


def test_a_second_run_is_refused_and_a_killed_one_resumes(cli, refused, texts, tmp_path):
    output = tmp_path / "run.sqlite"
    with started(texts, output=output) as first:
        first.send_signal(signal.SIGSTOP)
        try:
            assert "another run is writing it" in refused("segment", texts, "-o", output, status=2)
        finally:
            first.kill()
    assert cli("segment", texts, "-o", output, "--resume", "--jobs", 2).status == 0
    whole = cli("segment", texts, "--format", "jsonl").out
    assert cli("convert", output, "--format", "jsonl").out == whole


def test_resume_follows_edits_and_reads_no_finished_file(cli, tmp_path, monkeypatch):
    folder, output = tmp_path / "texts", tmp_path / "out.jsonl"
    folder.mkdir()
    for name in ("deleted", "edited", "kept"):
        (folder / f"{name}.txt").write_text(RAINED)
    with monkeypatch.context() as patch:
        patch.setattr(writing.ResumableOutput, "finish", lambda self: self._lock.release())
        cli("segment", folder, "-o", output)
    (folder / "deleted.txt").unlink()
    (folder / "edited.txt").write_text("We left because the snow fell.")
    opened, read = [], inputs.read_bytes
    monkeypatch.setattr(
        inputs, "read_bytes", lambda x, limit: opened.append(x.stem) or read(x, limit)
    )
    cli("segment", folder, "-o", output, "--resume")
    assert documents(output.read_text()) == [("edited", "the snow fell"), ("kept", "it rained")]
    assert opened == ["edited"]


def workers_of(process):
    psutil = pytest.importorskip("psutil")
    return [x for x in psutil.Process(process.pid).children() if "LokyProcess" in str(x.cmdline())]


def test_a_killed_worker_gets_one_line(texts, tmp_path):
    with started(texts, "--jobs", "2", output=tmp_path / "out.csv") as process:
        workers_of(process)[0].kill()
        [line] = process.communicate()[1].splitlines()
    assert "a worker was killed" in line and process.returncode == 1


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_parent(texts, tmp_path, stop):
    with started(texts, "--jobs", "2", output=tmp_path / "out.csv") as process:
        workers = workers_of(process)
        process.send_signal(getattr(signal, stop))
        # The workers hold the pipe, so it closes only when they are gone.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert len(workers) == 2


def test_a_walk_goes_on_past_a_locked_folder_and_a_loop(cli, tmp_path, monkeypatch):
    (tmp_path / "a-locked").mkdir()
    (tmp_path / "b-loop").symlink_to("b-loop")
    (tmp_path / "c-parent").symlink_to(tmp_path)
    (tmp_path / "d.txt").write_text(RAINED)
    scandir = os.scandir

    def guarded(path):  # permissions do not stop root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    result = cli("segment", tmp_path, "--format", "jsonl")
    locked, loop = result.err.splitlines()
    assert "a-locked: Permission denied" in locked and "b-loop: Too many levels" in loop
    assert documents(result.out) == [("d", "it rained")] and result.status == 1


def test_an_input_is_not_overwritten_by_way_of_a_link_or_standard_input(refused, tmp_path):
    real = tmp_path / "real.txt"
    real.write_text(RAINED)
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "other.txt").symlink_to(real)
    assert "among the inputs" in refused("segment", tmp_path / "links", "-o", real, status=2)
    with real.open() as stdin:
        assert subprocess.run([*COMMAND, "-", "-o", real], stdin=stdin).returncode == 2
    assert real.read_text() == RAINED


def test_standard_output_as_a_file_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stdout:
        subprocess.run([*COMMAND, "-", "-o", "/dev/stdout"], input=RAINED, text=True, stdout=stdout)
    assert log.read_text().startswith("earlier\nstdin:1  because")


def test_any_id_can_name_a_pipe_file(cli, tmp_path):
    names = ["https://example.org/a?b=1", "\ud800", "../up", "12/3", "x" * 300, "a%20b"]
    rows = (json.dumps({"id": name, "text": RAINED}) for name in names)
    (tmp_path / "a.jsonl").write_text("\n".join(rows))
    source = (tmp_path / "a.jsonl", "--text-field", "text", "--id-field", "id")
    assert cli("segment", *source, "--format", "pipe", "-o", tmp_path / "out").status == 0
    found = {x.document.id for x in crfdisc.read(tmp_path / "out") if len(x) == 1}
    assert len(found) == len(names) and set(names) - found == {"x" * 300}


def test_an_endless_input_is_refused():
    with subprocess.Popen([shutil.which("yes")], stdout=subprocess.PIPE) as endless:
        done = subprocess.run([*COMMAND, "/dev/stdin"], stdin=endless.stdout, capture_output=True)
        endless.kill()
    assert done.returncode == 1 and b"over the limit" in done.stderr
