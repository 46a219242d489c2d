"""What a released version saved must open, whole, in every later one."""

import json
import pickle
from dataclasses import fields

import frozen
import pytest
from frozen import SAVED

import crfdisc
from crfdisc.features.catalogue import GROUPS
from crfdisc.model import codec
from crfdisc.model.format import FORMAT_VERSION, KINDS, MIGRATIONS
from crfdisc.model.recipe import load_recipe
from crfdisc.model.store import load_model

EXPECTED = json.loads((SAVED / "format1-full.json").read_bytes())


def test_a_format_1_model_gives_the_relations_that_it_gave_when_saved(cli, root):
    sample = root / "data" / "sample.ptb"
    result = cli("segment", sample, "--all", "--model", SAVED / "format1")
    assert result.status == 0, result.err
    assert result.out == (SAVED / "format1.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("route", ["from trees", "from text"])
def test_a_format_1_model_with_an_encoder_does_too(route):
    text = frozen.story() if route == "from trees" else frozen.TEXT
    found = frozen.relations(crfdisc.load(SAVED / "format1-full"), text)
    assert found == [pytest.approx(row, abs=0.005) for row in EXPECTED[route]]


def test_released_features_keep_their_names_groups_and_values():
    assert len({name for kind in EXPECTED["features"].values() for name in kind}) == 113
    assert frozen.feature_values(EXPECTED["features"]) == EXPECTED["features"]
    for kind, groups in EXPECTED["groups"].items():
        assert {name: [x.__name__ for x in GROUPS[kind][name]] for name in groups} == groups


def holds(whole, part):
    """Say whether JSON data has all that `part` has. A later release may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return whole == part


@pytest.mark.parametrize("name", ["format1", "format1-full"])
def test_a_format_1_model_loses_nothing_on_opening_and_saving(name, tmp_path):
    crfdisc.load(SAVED / name).save(tmp_path / name)
    for path in (SAVED / name).rglob("*.*"):
        old, new = path.read_bytes(), (tmp_path / path.relative_to(SAVED)).read_bytes()
        if path.name == "model.json":
            assert holds(json.loads(new), json.loads(old))
        elif path.name != "manifest.json":
            assert new == old


def test_a_format_1_recipe_opens():
    saved = json.loads((SAVED / "format1" / "manifest.json").read_bytes())["recipe"]
    saved["training"]["vectors"] = str(SAVED / "vectors.txt")
    assert load_recipe(SAVED / "format1.toml").table == saved


def test_a_pickled_analysis_loads():
    analysis = pickle.loads((SAVED / "analysis.pickle").read_bytes())
    [relation] = analysis
    assert (relation.arg1.text, relation.arg2.text) == ("We left", "it rained")
    assert "because" in repr(relation) and analysis.to_dicts()[0]["Type"] == "Explicit"
    assert pickle.loads(pickle.dumps(analysis)) == analysis
    assert crfdisc.segment(analysis)[0].arg2.text == "it rained"


def test_a_saved_spacy_doc_loads():
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("crfdisc")
    [relation] = spacy.tokens.Doc(nlp.vocab).from_disk(SAVED / "doc.spacy")._.relations
    kind, _, _, [arg2], sense, _ = relation
    assert (kind, arg2.text, sense) == ("Explicit", "it rained", "Contingency.Cause.Reason")


def test_the_format_names_every_field_of_its_classes():
    for made, attributes in KINDS.values():
        assert sorted(attributes.values()) == sorted(each.name for each in fields(made))


def test_an_older_folder_goes_through_each_migration(monkeypatch):
    def raise_threshold(stored):
        return stored | {"threshold": 0.99} if stored["kind"] == "connectives" else stored

    monkeypatch.setattr(codec, "FORMAT_VERSION", FORMAT_VERSION + 1)
    monkeypatch.setitem(MIGRATIONS, FORMAT_VERSION, raise_threshold)
    assert load_model(SAVED / "format1").stages.connectives.threshold == 0.99


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": FORMAT_VERSION + 1, "files": {}}))
    with pytest.raises(crfdisc.ModelError, match="upgrade crfdisc"):
        crfdisc.load(tmp_path)
