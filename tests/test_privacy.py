"""Stand-ins take the libraries' places here, so that no test can open a connection."""

import os
import subprocess
import sys

import pytest

from crfdisc.core.privacy import disable_telemetry

VARIABLES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
STAND_IN = f"""
import os, sys
print("imported with", *map(os.environ.get, {VARIABLES}), file=sys.stderr, flush=True)
def disable_telemetry_events():
    print("events off", file=sys.stderr, flush=True)
def __getattr__(name):
    if name == "SessionOptions":
        os._exit(0)
    raise AttributeError(name)
"""


@pytest.fixture
def reports(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(STAND_IN)
    variables = {name: value for name, value in os.environ.items() if name not in VARIABLES}

    def run(*arguments):
        command, path = [sys.executable, *arguments], {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, env=variables | path, capture_output=True, text=True)
        return done.stderr.splitlines()[:2]

    return run


def test_the_library_switches_telemetry_off_before_the_import(reports):
    assert reports("-c", "import crfdisc; crfdisc.segment('We left.')") == [
        "imported with 1 1",
        "events off",
    ]


def test_a_worker_does_too(reports, root):
    sample = root / "data" / "sample.txt"
    assert reports("-m", "crfdisc", "segment", sample, "--jobs", "2")[0] == "imported with 1 1"


def test_a_program_that_imported_onnxruntime_first_gets_the_call(reports):
    assert reports("-c", "import onnxruntime, crfdisc") == ["imported with None None", "events off"]


def test_a_hub_client_that_was_imported_first_is_told(monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    disable_telemetry()
    assert constants.HF_HUB_DISABLE_TELEMETRY
