import pickle

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfdisc import Document, InputError, Span
from crfdisc.core.brackets import MAX_DEPTH, read_brackets, write_brackets
from crfdisc.core.connectives import HEADS, head_of
from crfdisc.core.heads import head_leaf, main_leaf
from crfdisc.core.limits import MAX_CHARACTERS, MAX_SENTENCE_TOKENS
from crfdisc.core.path import path_constituents, self_category
from crfdisc.core.relation import tidy
from crfdisc.core.senses import CONLL, PDTB3, map_sense, respell

PLAIN = "(ROOT (S (NP (PRP It)) (VP (VBD rained))))"
BECAUSE = """(S (NP (PRP We))
    (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .))"""

trees = st.recursive(
    st.sampled_from(["(NN cat)", "(-LRB- -LRB-)", "(SYM \\)", "(NN a\u00a0b)"]),
    lambda below: st.lists(below, min_size=2, max_size=3).map(lambda x: f"(NP {' '.join(x)})"),
)


@pytest.mark.parametrize(
    "text",
    [
        "( (S (NP (PRP It)) (VP (VBD rained))) )",
        "(TOP (S (NP (PRP It)) (VP (VBD rained))))",
        "(S (NP-SBJ-1 (PRP It)) (VP (VBD rained) (NP (-NONE- *T*-1))))",
        "A title (first draft)\n\n(ROOT\n  (S\n    (NP=2 (PRP\nIt))\n    (VP (VBD rained))))\n",
        "(root (s (np (prp It)) (vp (vbd rained))))",
    ],
)
def test_spellings_of_one_tree_agree(text):
    assert [write_brackets(parse) for parse in read_brackets(text, "f")] == [PLAIN]


def test_escaped_brackets_are_restored_inside_words():
    assert Document.from_trees(["(NP (NN friend-LRB-s-RRB-) (-LRB- -LCB-))"]).text == "friend(s) {"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{PLAIN}\n(S (NP (PRP It))", "f:2: this tree is never closed"),
        (f"{PLAIN})", "f:1: '\\)' closes nothing"),
        ("(S (NP the cat))", "'the' has no tag|'cat' has no tag"),
        ("(S " * (MAX_DEPTH + 1) + "(NN a)" + ")" * (MAX_DEPTH + 1), "nests over"),
    ],
)
def test_bad_brackets_name_their_place(text, message):
    with pytest.raises(InputError, match=message):
        list(read_brackets(text, "f"))


@given(trees)
def test_a_tree_survives_nltk_and_pickle(tree):
    document = Document.from_trees([tree])
    [sentence] = pickle.loads(pickle.dumps(document)).sentences
    assert sentence.parse == document.sentences[0].parse
    assert Document.from_trees([sentence.tree]).sentences[0].parse == sentence.parse


def test_from_trees_takes_nltk_trees_and_paragraph_starts():
    tree = nltk.Tree.fromstring(PLAIN)
    document = Document.from_trees([tree, "(())", tree, tree], id="x", paragraph_starts=[3])
    assert document.text == "It rained\nIt rained\n\nIt rained"
    assert [s.opens_paragraph for s in document.sentences] == [True, False, True]
    assert document.sentences[1].tree == tree


def test_limits_and_malformed_tokens_are_refused():
    with pytest.raises(InputError, match="limit"):
        Document("big", "a" * (MAX_CHARACTERS + 1))
    with pytest.raises(InputError, match="sentence 1 is over the limit"):
        Document.from_tokens([["a"] * (MAX_SENTENCE_TOKENS + 1)])
    with pytest.raises(InputError, match="list of non-blank tokens"):
        Document.from_tokens(["It", "rained"])


def test_a_span_with_a_gap_has_two_pieces():
    span = Span(Document.from_trees([BECAUSE]), (0, 1, 3, 4))
    assert (span.char_spans, span.text) == (((0, 7), (16, 25)), "We left it rained")


@pytest.mark.parametrize("indices", [(), (1, 0), (0, 0), (-1,), (6,)])
def test_a_span_checks_its_indices(indices):
    with pytest.raises(InputError):
        Span(Document.from_trees([BECAUSE]), indices)


def test_tidy_keeps_only_inner_punctuation():
    document = Document.from_tokens([['"', "Up", ",", "up", "5", "%", ".", '"']])
    assert tidy(document, [0, 1, 3, 4, 5, 6, 7]) == (1, 2, 3, 4, 5)


def test_the_path_offers_its_constituents_in_text_order():
    document = Document.from_trees([BECAUSE])
    assert self_category(document, [2]).label == "IN"
    assert [node.label for node in path_constituents(document, [2])] == ["NP", "VBD", "S"]


@pytest.mark.parametrize(
    ("tree", "head", "main"),
    [
        ("(NP (NP (DT the) (NN cost)) (PP (IN of) (NP (NN fuel))))", "cost", "cost"),
        ("(S (NP (PRP It)) (VP (MD will) (VP (VB rain))))", "will", "rain"),
        ("(SBAR (IN if) (S (NP (PRP it)) (VP (VBZ rains))))", "if", "rains"),
    ],
)
def test_head_rules(tree, head, main):
    document = Document.from_trees([tree])
    node = document.sentences[0].root.children[0]
    assert [document.words[find(node).start] for find in (head_leaf, main_leaf)] == [head, main]


@pytest.mark.parametrize(
    ("phrase", "head"),
    [("even though", "though"), ("as much as", "much as"), ("if only", "if"), ("by", "by")],
)
def test_connective_heads(phrase, head):
    assert len(HEADS) == 100
    assert " ".join(phrase.split()[n] for n in head_of(phrase.split())) == head


def test_senses_are_respelt_and_all_map_to_conll():
    assert respell("Cmparison.Concession") == "Comparison.Concession"
    assert respell("contingency.cause.result ") == "Contingency.Cause.Result"
    assert {map_sense(sense, "conll") for sense in PDTB3} == CONLL - {"EntRel"}
    assert all(map_sense(sense, "conll") == sense for sense in CONLL)
    assert map_sense("Contingency.Cause.Reason", "level2") == "Contingency.Cause"
