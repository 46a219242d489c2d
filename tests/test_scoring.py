import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfdisc
from crfdisc import Annotation, Document, Relation, RelationType, Span
from crfdisc.scoring.matching import MEASURES, Counts, align
from crfdisc.scoring.significance import paired_bootstrap

DOCUMENT = Document.from_tokens([[f"w{n}" for n in range(30)] + ["."]])
REASON, CONTRAST = "Contingency.Cause.Reason", "Comparison.Contrast"


def relation(arg1, arg2, *senses, connective=(29,), document=DOCUMENT):
    kind = RelationType.EXPLICIT if connective else RelationType.IMPLICIT
    spans = (Span(document, tuple(x)) if x else None for x in (connective, arg1, arg2))
    return Relation(kind, *spans, senses or (REASON,))


def score(gold, system, **options):
    return crfdisc.evaluate([Annotation(DOCUMENT, gold)], [Annotation(DOCUMENT, system)], **options)


spans = st.sets(st.integers(0, 3), min_size=1).map(sorted)
relations = st.lists(
    st.builds(relation, spans, spans, st.sampled_from([REASON, CONTRAST])), max_size=5
)


@given(relations, relations)
def test_matching_is_one_to_one_and_relaxes_from_exact(gold, system):
    exact, same, loose = (
        score(gold, system),
        score(gold, system, match="relaxed", threshold=1),
        score(gold, system, match="relaxed", threshold=0.5),
    )
    for key in (("all", measure) for measure in MEASURES):
        assert exact[key] == same[key]
        assert exact[key].correct <= loose[key].correct <= min(len(gold), len(system))
        assert score(gold, gold)[key].correct == len(gold)


def test_punctuation_and_tokenisation_do_not_count_unless_official():
    gold, dotted = relation([0], [1, 2]), relation([0], [1, 2, 30])
    assert score([gold], [dotted])["all", "both"].f1 == 1
    assert score([gold], [dotted], official=True)["all", "both"].f1 == 0
    halves = (crfdisc.Token("w", 0, 1), crfdisc.Token("0", 1, 2), *DOCUMENT.tokens[1:])
    other = Document(DOCUMENT.id, DOCUMENT.text, (crfdisc.Sentence(0, halves),))
    for arg1, correct in (([0, 1], 1), ([0], 0)):
        found = relation(arg1, [2, 3], connective=[30], document=other)
        assert score([gold], [found])["all", "both"].correct == correct


def test_any_gold_sense_is_right_and_counts_under_that_sense():
    scores = score([relation([0], [1], REASON, CONTRAST)], [relation([0], [1], CONTRAST)])
    assert scores["all", "full"].f1 == scores.senses[CONTRAST].f1 == 1


def test_partial_matching_takes_seventy_percent():
    gold = relation(range(10), range(10, 20))
    for size, correct in ((6, 1), (5, 0)):
        found = relation(range(size), range(10, 20))
        assert score([gold], [found], match="partial")["all", "both"].correct == correct


def test_the_alignment_is_optimal_where_a_greedy_one_is_not():
    assert sorted(align({(0, 0): 1.0, (0, 1): 0.9, (1, 0): 0.9})) == [(0, 1), (1, 0)]


def test_official_scores_never_pass_one():
    right, spurious = relation([0], [1]), relation([2], [3], "Expansion.Exception")
    full = score([right], [right, spurious], official=True)["all", "full"]
    assert (full.precision, full.recall) == (0.5, 1)


def test_official_connectives_need_only_their_head():
    document = Document.from_tokens([["a", "even", "though", "b"]])
    gold, found = (
        [Annotation(document, (relation([0], [3], connective=c, document=document),))]
        for c in ([1, 2], [2])
    )
    assert crfdisc.evaluate(gold, found, official=True)["all", "connective"].f1 == 1
    assert crfdisc.evaluate(gold, found)["all", "connective"].f1 == 0


def test_coarse_and_conll_senses_are_scored_at_their_own_level():
    gold = [relation([0], [1]), relation([2], [3], connective=())]
    scores = score(gold, [gold[0], relation([2], [3], "Contingency", connective=())])
    assert scores["all", "full"].f1 == 1 and "senses:model/level1" in scores.signature
    scores = score(
        [relation([0], [1], "Temporal.Synchronous")], [relation([0], [1], "Temporal.Synchrony")]
    )
    assert scores["all", "full"].f1 == 1 and "senses:conll" in scores.signature


def test_the_bootstrap_tells_a_steady_gain_from_noise():
    base = {str(n): Counts(5, 10, 10) for n in range(20)}
    steady = paired_bootstrap(base, {name: Counts(6, 10, 10) for name in base})
    noisy = paired_bootstrap(base, {name: Counts(4 + int(name) % 2 * 2, 10, 10) for name in base})
    assert steady.change == pytest.approx(0.1) and steady.low > 0 and steady.p < 0.01
    assert noisy.low < 0 < noisy.high and noisy.p > 0.5


def test_evaluate_compares_breaks_down_and_sorts_errors(cli, gum, toy_model, tmp_path):
    good, bad = tmp_path / "good.jsonl", tmp_path / "bad.jsonl"
    cli("segment", gum, "--split", "dev", "--model", toy_model, "--no-trim", "-o", good)
    rows = list(map(json.loads, good.read_text().splitlines()))
    for row in rows[:50:5]:
        row["Arg2"] = {"TokenList": row["Arg2"]["TokenList"][1:]}
    bad.write_text("".join(f"{json.dumps(row)}\n" for row in rows[:-3]))
    options = ("--by", "position", "--errors", "--coverage")
    report = json.loads(cli("evaluate", gum, good, bad, "--json", *options).out)
    first, second = report["systems"]
    assert first["explicit"]["full"]["f1"] == first["coverage"][0]["precision"] == 1
    assert {kind: x["count"] for kind, x in second["errors"].items()} == {
        "Arg2 too short": 10,
        "connective missed": 3,
    }
    assert set(second["by"]) == {"same sentence", "previous sentence"}
    assert sum(x["correct"] for x in second["by"].values()) == len(rows) - 13
    assert report["differences"]["explicit"]["both"]["high"] < 0
    assert "Arg2 too short" in cli("evaluate", gum, good, bad, *options).out


def test_the_relaxed_plot_has_its_four_lines(cli, gum, toy_model, tmp_path):
    pytest.importorskip("matplotlib")
    result = cli(
        "evaluate", gum, "--model", toy_model, "--match", "relaxed", "--plot", tmp_path / "f.svg"
    )
    assert "match:relaxed|threshold:0.7" in result.out
    assert all(
        f"<!-- {x} -->" in (tmp_path / "f.svg").read_text()
        for x in ("Arg1", "Arg2", "Arg1 and Arg2", "Overall")
    )


def test_the_official_flag_changes_units_and_senses(cli, gum, toy_model):
    scores = json.loads(cli("evaluate", gum, "--model", toy_model, "--official", "--json").out)
    assert "units:tokens|senses:conll|official:yes" in scores["signature"]
    assert scores["non-explicit"]["both"]["precision"] == 1  # its value over nothing


def test_no_paragraphs_hides_the_breaks_from_the_model(cli, gum, tmp_path):
    recipe = {"extends": "yoshida"}  # its pairs stop at the end of a paragraph
    crfdisc.train(gum, recipe).save(tmp_path / "m")
    shown, hidden = (
        json.loads(cli("evaluate", gum, "--model", tmp_path / "m", "--json", *flag).out)
        for flag in ([], ["--no-paragraphs"])
    )
    assert hidden["non-explicit"]["both"]["correct"] > shown["non-explicit"]["both"]["correct"]
