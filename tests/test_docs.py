"""Run the examples in the docstrings, the manual and the study scripts, on the toy corpus."""

import doctest
import importlib
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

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
    if "import spacy" in examples:
        pytest.importorskip("spacy")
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
    """A `console` block runs. Its output is checked apart from the confidences."""
    pytest.importorskip("matplotlib")
    for block in blocks(page, "console"):
        for example in block.split("$ crfdisc ")[1:]:
            command, _, shown = example.partition("\n")
            result = cli(*shlex.split(command))
            assert result.status == 0, (command, result.err)
            printed, expected = (re.sub(r"\b[01]\.\d+", "", x) for x in (result.out, shown.strip()))
            assert expected in printed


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
    assert "| variant | F1 |" in capsys.readouterr().out
