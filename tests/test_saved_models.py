"""What a released version saved must open, whole, in every later one."""

import json
from pathlib import Path

import crfdisc
from crfdisc.pipeline import codec
from crfdisc.pipeline.recipe import SECTIONS, load_recipe

SAVED = Path(__file__).parent / "models"


def test_a_format_1_model_gives_the_relations_that_it_gave_when_saved(cli, root):
    sample = root / "data" / "sample.ptb"
    result = cli("segment", sample, "--all", "--model", SAVED / "format1")
    assert result.status == 0, result.err
    assert result.out == (SAVED / "format1.txt").read_text(encoding="utf-8")


def test_a_format_1_model_loses_nothing_on_opening():
    stages = crfdisc.load(SAVED / "format1")._model.stages
    assert set(stages.judges) == set(SECTIONS) and stages.calibrator
    saved = json.loads((SAVED / "format1" / codec.STRUCTURE).read_bytes())
    assert json.loads(codec.encode(stages)[codec.STRUCTURE]) == saved


def test_a_format_1_recipe_opens():
    saved = json.loads((SAVED / "format1" / "manifest.json").read_bytes())["recipe"]
    saved["training"]["vectors"] = str(SAVED / "vectors.txt")
    assert load_recipe(SAVED / "format1.toml").table == saved
