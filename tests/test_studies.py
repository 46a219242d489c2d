import zlib

import pytest

import crfdisc
from crfdisc import ModelError, UsageError
from crfdisc.features.catalogue import FeatureSet
from crfdisc.studies.ablation import feature_subsets


def planted_useful(c):
    return c.node.parent.label


def planted_useless(c):
    return str(zlib.crc32(f"{c.document.id} {c.start}".encode()) % 2)


PLANTED = [planted_useful, planted_useless]
RECIPE = {"extends": "clac", "connectives": {"features": ["planted_useful", "planted_useless"]}}


@pytest.mark.parametrize("options", [{"jobs": 2}, {"folds": 3, "jobs": 1}])
def test_ablation_finds_the_planted_feature(gum, options):
    result = crfdisc.ablate(gum, RECIPE, stage="connectives", features=PLANTED, **options)
    _, useful, useless = result.rows
    assert useful.name == "without planted_useful" and useful.high < 0
    assert useless.low <= 0 <= useless.high


def test_the_full_row_equals_a_separate_train_and_evaluate(gum):
    recipe = {"extends": "clac", "segmenter": {"features": ["side", "head_word"]}}
    separate = crfdisc.evaluate(gum, crfdisc.train(gum, recipe, explicit_only=True))
    full = crfdisc.ablate(gum, recipe, jobs=1).rows[0]
    assert 0 < full.f1 == separate["explicit", "both"].f1 < 1


@pytest.mark.parametrize("stage", ["senses", "position", "pairs", "pair_senses"])
def test_a_stage_can_be_scored_alone(gum, stage):
    result = crfdisc.ablate(gum, "yoshida", stage=stage, mode="add", gold_input=True, jobs=1)
    assert result.rows[-1].f1 == result.rows[0].f1 > 0.7


def test_subsets_follow_groups_and_conjunctions():
    full = FeatureSet.choose("Constituent", ["path", "side", "side * label"])

    def names(mode, units):
        return [subset.names for subset in feature_subsets(full, mode, units).values()][1:]

    assert names("leave-out", ["side", "constituent"]) == [("path",), ()]
    assert names("only", ["side", "label"]) == [("side",), ("side*label",)]
    assert names("add", ["side", "path"]) == [("side",), ("path", "side")]


def test_ablate_writes_tables_and_a_plot(cli, gum, tmp_path):
    pytest.importorskip("matplotlib")
    command = ("ablate", gum, "--recipe", "clac", "--units", "lexical,side", "--jobs", 1)
    shown = cli(*command, "-o", tmp_path / "t.csv", "--plot", tmp_path / "p.svg").out
    assert "without lexical" in shown and "without side" in (tmp_path / "p.svg").read_text()
    assert (tmp_path / "t.csv").read_text().startswith("name,f1,change,low,high,p\nall features,")
    assert "| without side |" in cli(*command, "--format", "markdown").out


def test_a_model_needs_its_own_features_again(gum, tmp_path, cli):
    crfdisc.train(gum, RECIPE, features=PLANTED, explicit_only=True).save(tmp_path / "m")
    with pytest.raises(ModelError, match="planted_useful, planted_useless"):
        crfdisc.load(tmp_path / "m")
    assert (
        crfdisc.evaluate(gum, crfdisc.load(tmp_path / "m", features=PLANTED))["explicit", "both"].f1
        == 1
    )
    assert "planted_useful = " in cli("info", tmp_path / "m").out
    assert cli("evaluate", gum, "--model", tmp_path / "m", "--features", __file__).status == 0


def test_a_feature_must_return_something_usable(gum):
    def planted_useful(c):
        return None

    with pytest.raises(UsageError, match="'planted_useful' returned None"):
        crfdisc.train(gum, RECIPE, features=[planted_useful, planted_useless], explicit_only=True)


@pytest.mark.parametrize("name", ["case", "pitler", "connective_vector"])
def test_a_users_function_wins_over_a_built_in_of_its_name(gum, tmp_path, name):
    def own(c):
        return f"mine {c.node.parent.label}"

    own.__name__ = name
    recipe = {"extends": "clac", "connectives": {"features": [name]}}
    crfdisc.train(gum, recipe, features=[own], explicit_only=True).save(tmp_path / "m")
    assert (
        f'"{name}"' in (saved := (tmp_path / "m" / "model.json").read_text()) and "mine S" in saved
    )
    scores = crfdisc.evaluate(gum, crfdisc.load(tmp_path / "m", features=[own]))
    assert scores["explicit", "connective"].f1 == 1
