import signal
import subprocess
import sys
import time

import pytest

from crfdisc.batch.inputs import Reader
from crfdisc.batch.jobs import Job, run
from crfdisc.formats.writers.writer import Writer
from crfdisc.pipeline.analyser import Analyser

COMMAND = [sys.executable, "-m", "crfdisc", "segment"]


@pytest.fixture(scope="module")
def texts(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    lines = (root / "data" / "sample.txt").read_text().splitlines()
    for number in range(60):
        (folder / f"{number:02}.txt").write_text("\n".join(lines[number % 4 :] * 3))
    return folder


@pytest.fixture(scope="module")
def serial(texts):
    return subprocess.run(
        [*COMMAND, texts, "--format", "jsonl"], capture_output=True, check=True
    ).stdout


def test_two_jobs_match_one(texts, serial):
    assert subprocess.check_output([*COMMAND, texts, "--format", "jsonl", "--jobs", "2"]) == serial


def test_a_document_does_not_depend_on_its_company(cli, texts, serial):
    alone = cli("segment", texts / "31.txt", "--format", "jsonl").out
    assert alone and alone in serial.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(("stop", "jobs"), [("SIGINT", "1"), ("SIGINT", "2"), ("SIGKILL", "1")])
def test_resume_loses_and_doubles_nothing(texts, serial, tmp_path, stop, jobs):
    output, work = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial"
    with subprocess.Popen(
        [*COMMAND, texts, "-o", output, "--jobs", jobs],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not (
            (work / "journal").exists() and (work / "journal").read_text().count("\n") > 3
        ):
            time.sleep(0.01)
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate()[1]
    assert not output.exists()
    for name in ("journal", "output"):
        with (work / name).open("a") as file:
            file.write('["torn')
    other = subprocess.run(
        [*COMMAND, texts, "-o", output, "--resume", "--all"], capture_output=True
    )
    assert other.returncode == 2 and b"other inputs or options" in other.stderr
    subprocess.run([*COMMAND, texts, "-o", output, "--resume"], check=True)
    assert output.read_bytes() == serial and not work.exists()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_is_quiet(texts, jobs):
    with subprocess.Popen(
        [*COMMAND, texts, "--jobs", jobs], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_dask_matches_serial_though_a_worker_is_killed(texts, serial):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    job = Job(Analyser.load("default", None, ()), Writer("jsonl"))
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **settings) as cluster:
        results = run(job, Reader().inputs([texts]), scheduler=cluster.scheduler_address)
        written = [next(results).output for _ in range(5)]
        psutil.Process(cluster.workers[0].pid).kill()
        written += [result.output for result in results]
    assert "".join(written).encode() == serial
