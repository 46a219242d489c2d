"""Checks against real corpora, which CRFDISC_CORPORA locates."""

import json

import pytest

import crfdisc
from crfdisc.studies.curves import precision_by_coverage


@pytest.fixture(scope="module")
def dev(corpora):
    return crfdisc.read(corpora / "gum", split="dev")


@pytest.fixture(scope="module")
def default_scores(dev, parser):
    return crfdisc.evaluate(dev, parser)


def assert_floors(scores, floors):
    for measure, floor in zip(("connective", "both", "full"), floors, strict=True):
        assert 100 * scores["explicit", measure].f1 >= floor, measure


def test_the_default_on_supplied_trees(default_scores):
    assert_floors(default_scores, (89, 60, 45))
    assert default_scores["non-explicit", "both"].f1 >= 0.5
    assert default_scores["non-explicit", "full"].f1 >= 0.17
    assert default_scores["all", "full"].f1 >= 0.35


def test_the_default_on_raw_text(dev, parser):
    assert_floors(crfdisc.evaluate(dev, parser, reparse=True), (87, 55, 41))


def test_clac_on_supplied_trees(dev):
    assert_floors(crfdisc.evaluate(dev, crfdisc.load("clac")), (83, 50, 36))


def test_the_trimmer_cuts_reporting_clauses_from_news(corpora, parser):
    texts = [path.read_text() for path in sorted((corpora / "polnear").glob("wash-post*.txt"))]

    def kept(trim):
        relations = (r for found in parser.pipe(texts, trim=trim) for r in found)
        return sum("said" in f"{r.arg1} {r.arg2}" for r in relations)

    assert kept(trim=True) < kept(trim=False) / 2


@pytest.mark.parametrize(("model", "gain"), [("default", 0.04), ("clac", 0.02)])
def test_the_trimmer_pays_against_the_derived_gold(dev, model, gain):
    parser = crfdisc.load(model)
    before, after = (crfdisc.evaluate(dev, parser, derived=True, trim=x) for x in (False, True))
    assert after["explicit", "both"].f1 >= before["explicit", "both"].f1 + gain


def test_a_trimmed_system_file_gets_a_hint(dev, parser, caplog):
    crfdisc.evaluate(dev[:4], list(parser.pipe(dev[:4], trim=False)))
    assert "look trimmed" not in caplog.text
    crfdisc.evaluate(dev[:4], list(parser.pipe(dev[:4])))
    assert "look trimmed" in caplog.text


def test_the_most_confident_half_is_mostly_right(default_scores):
    [half] = [row for row in precision_by_coverage(default_scores) if row["coverage"] == 0.5]
    assert half["precision"] >= 0.75
    assert half["mean_confidence"] == pytest.approx(half["precision"], abs=0.06)


def test_minimal_spans_suit_the_ted_talks(corpora, parser):
    usual, minimal = (
        crfdisc.evaluate(corpora / "ted-mdb", parser, minimal=x) for x in (False, True)
    )
    assert usual["explicit", "both"].f1 >= 0.41 and minimal["explicit", "both"].f1 >= 0.44


@pytest.mark.parametrize("match", ["exact", "partial"])
@pytest.mark.parametrize("name", ["gum", "trial"])
def test_the_official_figures_are_reproduced(corpora, name, match):
    figures = corpora.parent / "cases" / "scorer" / "official-figures.json"
    if not figures.exists():
        pytest.skip("the official scorers' figures are not beside the corpora")
    case = json.loads(figures.read_text())[name]
    gold, system = (corpora.parent / case[side] for side in ("gold", "system"))
    scores = crfdisc.evaluate(gold, system, match=match, official=True)
    for scope, measures in case[match].items():
        for measure, expected in measures.items():
            score = scores[scope, measure.replace("overall", "full")]
            assert [score.precision, score.recall, score.f1] == pytest.approx(expected, abs=1e-4), (
                scope,
                measure,
            )


def test_gum_dev_survives_conll_pipes_and_conll_again(cli, corpora, dev, tmp_path):
    cli("convert", corpora / "gum", "--split", "dev", "--format", "conll", "-o", tmp_path / "a")
    cli("convert", tmp_path / "a", "--format", "pipe", "-o", tmp_path / "b")
    cli("convert", tmp_path / "b", "--format", "conll", "-o", tmp_path / "c")
    scores = crfdisc.evaluate(dev, tmp_path / "c" / "relations.json")
    assert scores["all", "full"].f1 == scores["all", "connective"].f1 == 1


@pytest.mark.parametrize("suffix", ["tok", "conllu"])
def test_disrpt_output_keeps_every_token_line(cli, corpora, suffix):
    def columns(text):
        return [line.split("\t")[:9] for line in text.splitlines() if line]

    [path] = (corpora / "disrpt").glob(f"*.{suffix}")
    written = cli("segment", path, "--format", "disrpt").out
    assert columns(written) == columns(path.read_text(encoding="utf-8"))
    assert written.count("Conn=B-conn") > 50


def test_the_trial_folder_is_read_segmented_and_labelled(cli, corpora):
    trial = corpora / "conll16-trial"
    assert len(crfdisc.read(trial)[0]) == len(cli("label", trial).out.splitlines()) == 29
    assert crfdisc.evaluate(trial)["explicit", "connective"].recall > 0.8
