import pytest

from crfdisc import Document, Span
from crfdisc.features import Connective
from crfdisc.stages import rules
from crfdisc.stages.connectives import Lexicon

RAINED = "(S (NP (PRP it)) (VP (VBD rained)))"
LEFT = "(NP (PRP we)) (VP (VBD left))"
DEMAND = "(SBAR (IN because) (S (NP (NN demand)) (VP (VBZ has) (VP (VBN fallen)))))"
COMPANY = "(NP (DT the) (NN company))"
SAID = f"{COMPANY} (VP (VBD said))"
PLANT = "(NP (DT The) (NN plant))"
CLOSES = f"(S {PLANT} (VP (MD will) (VP (VB close))))"
INVERTED = "(PRN (, ,) (SINV (VP (VBD said)) (NP (NNP Ames))) (, ,))"


def by_rule(trees, word):
    document = Document.from_trees(trees)
    found = rules.extract(Connective(document, (document.words.index(word),)))
    return [tuple(Span(document, indices).text for indices in each.both) for each in found]


@pytest.mark.parametrize(
    ("rule", "trees", "word", "arguments"),
    [
        (
            "tree subtraction",
            [f"(S (NP (PRP we)) (VP (VBD left) (SBAR (IN as) {RAINED})) (. .))"],
            "as",
            ("we left", "it rained"),
        ),
        (
            "tree subtraction, fronted",
            [f"(S (SBAR (IN as) {RAINED}) (, ,) {LEFT} (. .))"],
            "as",
            ("we left", "it rained"),
        ),
        (
            "coordination, rule 3-1",
            [f"(S (S (VP (VB look))) (, ,) {RAINED} (CC and) (S {LEFT}))"],
            "and",
            ("it rained", "we left"),
        ),
        (
            "coordination, rule 3-2",
            ["(S (NP (PRP we)) (VP (VP (VBD ate)) (CC and) (VP (VBD left))))"],
            "and",
            ("we ate", "left"),
        ),
        (
            "previous sentence",
            [
                f'(S (`` ") (-LRB- -LRB-) {RAINED} (. !) (-RRB- -RRB-) (`` "))',
                f"(S (RB so) {LEFT} (. .))",
            ],
            "so",
            ("it rained", "we left"),
        ),
    ],
)
def test_each_rule_of_the_extractor(rule, trees, word, arguments):
    assert by_rule(trees, word) == [arguments]


def test_a_same_sentence_adverbial_gets_tree_subtraction():
    class Same:
        def predict(self, connective):
            return 0.0

    document = Document.from_trees([f"(S {RAINED} (: ;) (S (ADVP (RB thus)) {LEFT}))"])
    [found] = rules.extract(Connective(document, (3,)), Same())
    assert found.both == ((0, 1), (4, 5))


def test_the_rules_give_nothing_for_a_connective_that_opens_the_document():
    assert by_rule([f"(S (CC but) {LEFT})"], "but") == []


def test_candidates_take_the_longest_match_and_discontinuous_pieces():
    words = "if as soon as then".split()
    document = Document.from_trees([f"(X {' '.join(f'(X {word})' for word in words)})"])
    lexicon = Lexicon(["as", "as soon as", "if", "if..then"])
    found = lexicon.candidates(document, document.sentences)
    assert sorted(each.text for each in found) == ["as soon as", "if", "if..then"]


def test_a_discontinuous_connective_is_one_relation(parser):
    [relation] = parser("If the river rises, then the road will close.")
    assert (relation.connective.text, relation.head) == ("If then", "if then")
    assert (relation.arg1.text, relation.arg2.text) == ("the road will close", "the river rises")


@pytest.mark.parametrize(
    "tree",
    [
        f"(S {PLANT} (VP (MD will) (VP (VB close) (PRN (, ,) (S {SAID}) (, ,)) {DEMAND})) (. .))",
        f"(S {PLANT} (VP (MD will) (VP (VB close) (, ,) (S {SAID}) (, ,) {DEMAND})) (. .))",
        f"(S {CLOSES} (PRN (, ,) (S {SAID}) (, ,)) {DEMAND} (. .))",
        f"(S {CLOSES} (, ,) {SAID} (, ,) {DEMAND} (. .))",
        f"(S {CLOSES} (, ,) {COMPANY} (VP (VBD said) (, ,) {DEMAND}) (. .))",
        f"(S {PLANT} {INVERTED} (VP (MD will) (VP (VB close) {DEMAND})) (. .))",
    ],
)
def test_arg1_leaves_out_the_attribution(parser, tree):
    [relation] = parser(Document.from_trees([tree]))
    assert (relation.arg1.text, relation.arg2.text) == ("The plant will close", "demand has fallen")


def test_the_trimmer_itself_cuts_an_attribution_that_the_segmenter_kept(parser):
    inner = f"(S {PLANT} (PRN (, ,) (S {SAID}) (, ,)) (VP (MD will) (VP (VB close))))"
    document = Document.from_trees([f"(S {inner} (, ,) (CC but) (S {LEFT}) (. .))"])
    assert parser(document, trim=False)[0].arg1.text == "The plant , the company said , will close"
    assert parser(document)[0].arg1.text == "The plant will close"


@pytest.mark.parametrize(
    ("text", "connective", "arg1", "arg2"),
    [
        (
            "And the shop was shut. But we waited outside.",
            "But",
            "the shop was shut",
            "we waited outside",
        ),
        (
            "The report says that prices rose. However, wages fell.",
            "However",
            "prices rose",
            "wages fell",
        ),
        ("Prices rose, but wages fell, which upset the union.", "but", "Prices rose", "wages fell"),
        (
            "The dam burst two days after the engineers left.",
            "two days after",
            "The dam burst",
            "the engineers left",
        ),
        ("We met a man who sings when he is happy.", "when", "sings", "he is happy"),
    ],
)
def test_minimal_arguments(parser, text, connective, arg1, arg2):
    found = parser(text, minimal=True)[-1]
    assert (found.connective.text, found.arg1.text, found.arg2.text) == (connective, arg1, arg2)
    assert found.head == connective.split()[-1].lower()


@pytest.mark.parametrize(
    ("text", "kind", "arg2"),
    [
        ("She saved all year to buy a piano.", "Implicit", "to buy a piano"),
        (
            "The bridge is closed for repairs. This means that the buses will be late.",
            "AltLex",
            "the buses will be late",
        ),
        ("Where did you grow up? I grew up on a farm.", "Hypophora", "I grew up on a farm"),
    ],
)
def test_non_explicit_relations(parser, text, kind, arg2):
    assert not parser(text)
    assert [(r.type, r.arg2.text) for r in parser(text, non_explicit=True)] == [(kind, arg2)]


@pytest.mark.parametrize(
    ("text", "connectives"),
    [
        ("The shop will close if the rent rises.", ["if"]),
        ("He said that profits fell because costs rose.", ["because"]),
        ("She asked if the shop was open.", []),
    ],
)
def test_a_plain_subordinate_clause_gives_a_relation(parser, text, connectives):
    assert [relation.connective.text for relation in parser(text)] == connectives
