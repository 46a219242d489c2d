"""The trimmer, who said it, and which span is the cause."""

import json

import pytest

from crfdisc import Annotation, Document, Relation, RelationType, Span
from crfdisc.core.annotation import Unit
from crfdisc.core.roles import role_names
from crfdisc.training.derived import derived_gold

BRIDGE = "The bridge will not open, an engineer told the council, because the cables have rusted."
DENIAL = "Critics deny that wages fell because immigration rose."


def said(attribution):
    return attribution and (str(attribution.source), attribution.cue.text, attribution.denied)


@pytest.mark.parametrize(
    ("text", "arg1", "arg2", "attribution"),
    [
        (BRIDGE, "The bridge will not open", "the cables have rusted", ("an engineer", "told", False)),
        (DENIAL, "wages fell", "immigration rose", ("Critics", "deny", True)),
        ("The coach did not say that the team lost because it was tired.", "the team lost", "it was tired", ("The coach", "did not say", True)),
        ('"The well ran dry because nobody repaired it," said the farmer.', "The well ran dry", "nobody repaired it", ("the farmer", "said", False)),
        ("According to the audit, costs rose because the supplier failed.", "costs rose", "the supplier failed", ("the audit", "According to", False)),
        ("Although the plan is cheap, he said, building it would take years.", "building it would take years", "the plan is cheap", ("he", "said", False)),
        ("We left because it rained.", "We left", "it rained", None),
    ],
)  # fmt: skip
def test_an_attribution_is_cut_and_reported(parser, text, arg1, arg2, attribution):
    [relation] = parser(text)
    assert (relation.arg1.text, relation.arg2.text) == (arg1, arg2)
    assert said(relation.attribution) == attribution


def test_a_saying_stays_where_the_relation_holds_of_it(parser):
    [relation] = parser("She resigned after she said that the accounts were false.")
    assert relation.arg2.text == "she said that the accounts were false"
    assert relation.attribution is None


def test_a_quotation_is_followed_across_sentences(parser):
    text = '"The roof is sound," the builder said. "We stopped because the money ran out."'
    assert said(parser(text)[-1].attribution) == ("the builder", "said", False)


def test_nothing_is_cut_from_one_argument_without_being_reported(parser):
    [relation] = parser("Prices rose in May, the bank said. However, wages fell.")
    assert relation.arg1.text == "Prices rose in May" and relation.attribution is None
    assert said(relation.arg1_attribution) == ("the bank", "said", False)


def test_an_opening_word_is_cut_unless_trimming_is_off(parser, cli):
    text = "Fuel is scarce. So the demand will fall, but prices will stay high."
    assert parser(text)[-1].arg1.text == "the demand will fall"
    assert parser(text, trim=False)[-1].arg1.text == "So the demand will fall"
    assert "Arg1  So the" in cli("segment", "-", "--no-trim", stdin=text.encode()).out


def test_and_therefore_is_one_relation(parser):
    [relation] = parser("The river froze, and therefore the ferry stayed in port.")
    assert (relation.connective.text, relation.head) == ("and therefore", "therefore")
    assert {name: span.text for name, span in relation.roles.items()} == {
        "cause": "The river froze",
        "effect": "the ferry stayed in port",
    }


def test_each_output_shows_the_attribution(cli):
    def written(*options):
        return cli("segment", "-", *options, stdin=DENIAL.encode()).out

    assert "  Denied  Critics deny\n" in written()
    row = json.loads(written("--format", "jsonl"))
    assert row["Attribution"]["Denied"] is True
    assert row["Attribution"]["Source"].keys() == row["Arg1"].keys()
    assert row["Attribution"]["Cue"]["CharacterSpanList"] == [[8, 12]]
    assert written("--format", "pipe").split("|")[2:7] == [
        "Ot",
        "Comm",
        "Neg",
        "Null",
        "0..7;8..12",
    ]


@pytest.mark.parametrize(
    ("sense", "roles"),
    [
        ("Contingency.Cause.Reason", ("effect", "cause")),
        ("Contingency.Cause+Belief.Result+Belief", ("cause", "effect")),
        ("Contingency.Condition.Arg1-as-cond", ("condition", "consequence")),
        ("Contingency.Condition", ("consequence", "condition")),
        ("Contingency.Purpose.Arg2-as-goal", ("means", "goal")),
        ("Temporal.Asynchronous.Succession", ("later", "earlier")),
        ("Temporal.Synchronous", ()),
        ("Expansion.Conjunction", ()),
        ("Contingency", ()),
    ],
)
def test_roles_follow_the_sense(sense, roles):
    assert role_names(sense) == roles


def test_a_doubtful_sense_can_be_filtered_out(parser, cli):
    text = "The curve is flat, as shown in the figure. We left because it rained."
    *_, sure = found = parser(text)
    assert sure.sense_confidence > 0.7
    assert all(x.sense_confidence < 0.5 for x in found if x is not sure)
    kept = cli("segment", "-", "--min-sense-confidence", 0.6, stdin=text.encode()).out
    assert kept.count("Arg1") == 1


@pytest.mark.parametrize(
    ("text", "phrase", "sense", "wanted"),
    [
        ("Ames said that it rained so we left", range(2), "Contingency", "it rained"),
        ("The plant , Ames said , shut as we left", range(3, 5), "Temporal", "The plant shut"),
        ("Ames said that it rained . Then we left", range(2), "Temporal", "Ames said that it rained"),
    ],
)  # fmt: skip
def test_the_derived_gold_keeps_a_saying_only_as_an_event(parser, text, phrase, sense, wanted):
    document = parser(Document.from_tokens(x.split() for x in text.split(" . "))).document
    end = len(document.tokens)
    arg1, signal, arg2 = (
        Span(document, tuple(x)) for x in (range(end - 3), [end - 3], [end - 2, end - 1])
    )
    content = range(phrase.start) or range(phrase.stop, end - 3)
    unit = Unit(phrase, "attribution-positive", content, source=(phrase.start,))
    relation = Relation(RelationType.EXPLICIT, signal, arg1, arg2, (sense,))
    assert derived_gold(Annotation(document, (relation,), units=(unit,)))[0].arg1.text == wanted


def test_evaluate_shows_how_it_trimmed(cli, gum, refused, tmp_path):
    assert "|trim:no" in cli("evaluate", gum).out
    shown = cli("evaluate", gum, "--derived").out
    assert "|gold:derived" in shown and "|trim:no" not in shown
    cli("convert", gum, "--format", "pipe", "-o", tmp_path / "pipes")
    assert "needs RST" in refused("evaluate", tmp_path / "pipes", "--derived", status=2)
