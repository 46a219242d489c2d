import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import toy

import crfdisc
from crfdisc import Document, InputError, ModelError, UsageError
from crfdisc.training.preparation import moved_onto


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("recipe", ["clac", "yoshida", "default"])
def test_each_recipe_trains_saves_and_finds_all_relations(gum, tmp_path, recipe):
    if recipe == "clac":
        pytest.importorskip("torch")
        # An epoch of the toy corpus is only a few steps.
        recipe = {"extends": "clac", "pairs": {"epochs": 12}}
    trained = crfdisc.train(gum, recipe)
    trained.save(tmp_path / "model")
    loaded = crfdisc.load(tmp_path / "model")
    scores = crfdisc.evaluate(gum, loaded)
    assert scores["explicit", "full"].f1 > 0.95 and scores["non-explicit", "full"].precision > 0.6
    [gold] = crfdisc.read(gum, split="test")
    assert loaded(gold, non_explicit=True) == trained(gold, non_explicit=True)
    suffixes = {path.suffix for path in (tmp_path / "model").rglob("*.*")}
    assert suffixes <= {".json", ".npz", ".crfsuite", ".onnx"}


@pytest.mark.parametrize("method", ["c45", "cart", "logistic"])
def test_any_stage_takes_another_classifier(gum, method):
    recipe = {"extends": "clac"} | {
        s: {"method": method} for s in ("connectives", "senses", "segmenter", "trimmer")
    }
    assert (
        crfdisc.evaluate(gum, crfdisc.train(gum, recipe, explicit_only=True))["explicit", "full"].f1
        > 0.95
    )


def test_training_repeats_exactly_and_leaves_no_temporary_files(
    gum, toy_model, tmp_path, monkeypatch
):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    again = crfdisc.train(gum, "clac", explicit_only=True)
    again.save(tmp_path / "again")
    assert contents(tmp_path / "again") == contents(toy_model)
    assert not list((tmp_path / "scratch").iterdir())


def test_genres_can_be_left_out(cli, gum, tmp_path):
    cli(
        "train",
        gum,
        "--recipe",
        "clac",
        "--explicit-only",
        "--exclude-genres",
        "Fiction",
        "-o",
        tmp_path / "m",
    )
    data = json.loads(cli("info", tmp_path / "m", "--json").out)["training_data"]
    assert (data["documents"], data["genres"]) == (6, ["news"])


def test_an_empty_training_set_is_refused():
    with pytest.raises(InputError, match="no explicit relations"):
        crfdisc.train([], "clac", explicit_only=True)


def test_a_corpus_without_links_leaves_their_features_out(cli, gum, tmp_path):
    cli("convert", gum, "--format", "pipe", "-o", tmp_path / "pipes")
    result = cli("train", tmp_path / "pipes", "--recipe", "yoshida", "-o", tmp_path / "m")
    assert result.status == 0 and "no discourse links" in result.err
    assert (
        crfdisc.evaluate(tmp_path / "pipes", crfdisc.load(tmp_path / "m"))[
            "explicit", "connective"
        ].f1
        > 0.8
    )


def test_a_missing_extra_is_named(refused, gum, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    line = refused("train", gum, "--recipe", "clac", "-o", tmp_path / "m", status=2)
    assert "'neural' extra" in line and "--explicit-only" in line


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[segmenter]\nfeatures = ["pathh"]', "did you mean 'path'"),
        ("[segmentor]", "did you mean 'segmenter'"),
        ("[trimmer]\ntreshold = 0.5", "did you mean 'threshold'"),
        ('[senses]\nmethod = "c4.5"', "did you mean 'c45'"),
        ('[trimmer]\nthreshold = "high"', "must be a number"),
        ("[trimmer]\nthreshold = 7", "below 1"),
        ("senses = false", "no [senses] section"),
        ("[senses", "line 2"),
    ],
)
def test_bad_recipes_get_one_line(refused, gum, tmp_path, toml, message):
    (tmp_path / "r.toml").write_text(f'extends = "clac"\n{toml}\n')
    line = refused("train", gum, "--recipe", tmp_path / "r.toml", "-o", tmp_path / "m", status=2)
    assert "r.toml" in line and message in line


@pytest.mark.parametrize(
    "damage", [lambda x: x[: len(x) // 2], lambda x: b"?" + x[1:], lambda x: b""]
)
def test_a_cut_or_altered_file_is_refused(toy_model, tmp_path, damage):
    for name, data in contents(toy_model).items():
        copy = shutil.copytree(toy_model, tmp_path / f"{name}-copy")
        (copy / name).write_bytes(damage(data))
        with pytest.raises(ModelError, match=name):
            crfdisc.load(copy)


def test_saving_replaces_a_model_but_nothing_else(toy_model, tmp_path):
    parser = crfdisc.load(toy_model)
    parser.save(tmp_path / "m")
    parser.save(tmp_path / "m")
    (tmp_path / "m" / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="something other than a model"):
        parser.save(tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert (tmp_path / "m" / "notes.txt").read_text() == "mine"


def test_a_parser_is_shared_by_threads_and_pickled(parser, gum):
    documents = crfdisc.read(gum, split="dev") * 2
    expected = list(parser.pipe(documents))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(parser)), documents)) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected


def test_arguments_for_a_supplied_connective(parser):
    document = Document.from_tokens([["However", ",", "we", "left", "as", "it", "rained", "."]])
    arg1, arg2 = parser.arguments(document, [4])
    assert arg1.text.endswith("we left") and arg2.text == "it rained"
    assert parser.arguments(document, [0]) is None
    with pytest.raises(InputError, match="from 0 to 7"):
        parser.arguments(document, [8])


@pytest.mark.parametrize("model", ["default", "clac"])
def test_degenerate_trees_give_sensible_results(model):
    parser = crfdisc.load(model)
    deep = "(S (CC and) (NP (PRP we)) (VP (VBD ran) " * 190 + "))" * 190
    for trees in ([], ["(())"], ["(CC And)"], ["(S (CC But) (NP (PRP we)) (VP (VBD left)))"]):
        assert not parser(Document.from_trees(trees))
    assert len(parser(Document.from_trees([deep])).document.tokens) == 570


def test_applying_a_model_imports_no_training_library():
    code = "import crfdisc, sys; crfdisc.segment('We left as it rained.'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"nltk", "sklearn", "torch", "scipy"}.isdisjoint(modules.stdout.split())


def test_info_shows_weights_rules_and_features(cli, toy_model):
    shown = cli("info", toy_model).out
    assert (
        "[segmenter] crf, 20 features" in shown
        and "Arg2: " in shown
        and "if connective = " in shown
    )
    assert "The constituent's head word." in cli("info", "--features").out


def test_the_default_recipe_trains_without_torch_or_a_download(gum, monkeypatch):
    for module in ("torch", "transformers", "huggingface_hub"):
        monkeypatch.setitem(sys.modules, module, None)
    parser = crfdisc.train(gum, {"extends": "default", "training": {"calibrate": False}})
    assert parser("the nurse left because the judge sang.")[0].arg2.text == "the judge sang"


def test_model_labelled_data_adds_to_the_gold_but_does_not_outvote_it(gum):
    def relabelled(gold, senses, name):
        relations = (replace(x, senses=(senses[x.sense],)) for x in gold if x.sense in senses)
        moved = replace(gold, relations=tuple(relations))
        return moved_onto(replace(gold.document, id=f"{name}-{gold.document.id}"), moved)

    corpus, condition = crfdisc.read(gum, split="train"), "Contingency.Condition.Arg2-as-cond"
    kept = {x: x for x in (toy.REASON, "Comparison.Contrast")}
    wrong = {toy.REASON: "Temporal.Synchronous", condition: condition}
    parser = crfdisc.train(
        [relabelled(x, kept, "gold") for x in corpus],
        {"extends": "clac", "senses": {"method": "logistic"}, "trimmer": False},
        explicit_only=True,
        model_labelled=[relabelled(x, wrong, name) for name in "ab" for x in corpus],
    )
    senses = {x.connective.text: x.sense for gold in corpus for x in parser(gold)}
    assert (senses["because"], senses["If"]) == (toy.REASON, condition)
    assert parser.about["training_data"]["model_labelled"]["documents"] == 2 * len(corpus)
