"""Run the examples in the docstrings, the manual and the study scripts, on the toy corpus."""

import dataclasses
import doctest
import importlib
import inspect
import re
import runpy
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest

import crfdisc

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_DOCTESTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "crfdisc").rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [x for x in PAGES if blocks(x, language)], ids=lambda x: x.name
    )


@pytest.fixture
def workspace(gum, tmp_path, monkeypatch):
    shutil.copytree(gum, tmp_path / "gum")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", WITH_DOCTESTS)
def test_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed


@pages_with("python")
def test_python_examples(page, workspace):
    examples = "\n".join(blocks(page, "python"))
    for extra in {"spacy", "pandas"} & set(re.findall("[a-z]+", examples)):
        pytest.importorskip(extra)
    test = doctest.DocTestParser().get_doctest(
        examples, {"__name__": "example"}, page.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_the_example_of_an_own_feature_is_short():
    [example] = [x for x in blocks(ROOT / "docs" / "studies.md", "python") if "def " in x]
    assert len(example.splitlines()) <= 15


@pages_with("console")
def test_commands_and_their_output(page, workspace, cli):
    """A command must print the lines shown, apart from figures, or write the files it names."""
    pytest.importorskip("matplotlib")
    for block in blocks(page, "console"):
        for example in block.split("$ crfdisc ")[1:]:
            command, _, shown = example.partition("\n")
            words = shlex.split(command)
            if words[0] == "correct":
                accept_every_row(words[2])
            result = cli(*words)
            assert result.status == 0, (command, result.err)
            written = [Path(b) for a, b in pairwise(words) if a in ("-o", "--plot")]
            assert shown.strip() or written, f"show some output of: {command}"
            assert all(path.stat().st_size for path in written)
            for part in shown.split("...\n"):
                assert without_figures(part) in without_figures(result.out), command


def accept_every_row(path):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    for row in rows:
        row[[cell.value for cell in header].index("verdict")].value = "accept"
    book.save(path)


def without_figures(text):
    """Scores and confidences on the toy corpus are not those of the manual."""
    return " ".join(re.sub(r"[-+]?\b\d+\.\d+", "#", text).split())


def public_members():
    for name in crfdisc.__all__:
        yield name, (value := getattr(crfdisc, name))
        if inspect.isclass(value) and not issubclass(value, Exception | str | tuple):
            own = [vars(c) for c in value.__mro__ if c.__module__.startswith("crfdisc")]
            stored = {field.name for field in dataclasses.fields(value)}
            for member in stored.union(*own):
                if not member.startswith("_") or member == "__call__":
                    yield f"{name}.{member}", getattr(value, member, None)


def test_the_reference_has_every_public_name_with_its_signature():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)$", page, re.M))
    assert set(crfdisc.features.__all__) <= set(re.findall(r"`(\w+)`", page))
    for name, value in public_members():
        owner, _, member = name.partition(".")
        if inspect.isfunction(value) or inspect.ismethod(value):
            wanted = inspect.signature(value).parameters.values()
            plain = [x.replace(annotation=x.empty) for x in wanted if x.name != "self"]
            call = re.sub(r"<function (\w+) .*?>", r"\1", str(inspect.Signature(plain)))
            assert f"`{name}{call}`".replace("'", '"') in page
        else:
            assert f"`{member}`" in rows[owner] if member else owner in rows


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "data" / "README.md", ROOT / "features" / "README.md"], ids=str
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("script", sorted((ROOT / "features").glob("*.py")), ids=lambda x: x.name)
def test_study_scripts(script, gum, monkeypatch, capsys):
    recipes = map(str, (ROOT / "features" / "recipes").iterdir())
    monkeypatch.setattr(sys, "argv", [script.name, str(gum), *recipes])
    runpy.run_path(str(script))
    scores = re.findall(r"^\| [^|]+ \| (\d+\.\d) \|", capsys.readouterr().out, re.M)
    assert len(scores) > 1 and float(scores[0]) > 90  # the toy corpus is easy
