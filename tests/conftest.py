import gc
import io
import logging
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import toy
from hypothesis import settings

import crfdisc
from crfdisc.cli.main import main

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("CRFDISC_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CRFDISC_CORPORA does not name a folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def gum(tmp_path_factory):
    return toy.write_gum(tmp_path_factory.mktemp("toy") / "gum")


@pytest.fixture(scope="session")
def parser():
    return crfdisc.load()


@pytest.fixture(scope="session")
def toy_model(gum, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "toy"
    crfdisc.train(gum, "clac", explicit_only=True).save(folder)
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["crfdisc", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(logging.getLogger("crfdisc"), "handlers", [])
        monkeypatch.setattr(logging.getLogger("crfdisc"), "propagate", True)
        monkeypatch.setattr(gc, "freeze", lambda: None)  # it would keep every model alive
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def refused(cli):
    """Run the command, check that it fails with one line, and return that line."""

    def run(*arguments, status=1):
        result = cli(*arguments)
        assert result.status == status, result
        [line] = result.err.splitlines()
        return line

    return run
