import textwrap
from itertools import combinations

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfdisc
from crfdisc import Document, InputError
from crfdisc.model.store import bundled_syntax
from crfdisc.syntax.parser import SENTENCES_IN_A_ROW, nested
from crfdisc.syntax.preprocessing import Preprocessor
from crfdisc.syntax.sentences import split_text
from crfdisc.syntax.tokens import tokenise

STORY = (
    "The caf\u00e9 closed early because the owner\u2019s oven broke. "
    "\u201cWe can\u2019t bake,\u201d she said, "
    "\u201cbut we will reopen when the well-known repairer, Mr. Ames, arrives.\u201d\n\n"
    "Customers were patient. However, some of them left after they had waited for an hour."
)
STRAIGHT = STORY.translate(str.maketrans("\u2019\u201c\u201d", '\'""'))
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in STORY.split("\n\n"))

prose = st.lists(
    st.sampled_from(["We left", " because ", "it rained", ", but ", ". ", "\n\n", "However, "])
    | st.text(st.characters(), max_size=6),
    max_size=20,
).map("".join)


def sentences(text):
    found = split_text(Document("x", text)).sentences
    return [text[each.tokens[0].start : each.tokens[-1].end] for each in found]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't; she\u2019s gonna win.", "I ca n't ; she \u2019s gon na win ."),
        ("A well-known e-mail (really)", "A well - known e-mail ( really )"),
        ("It cost $1,200.50 at 9:30.", "It cost $ 1,200.50 at 9:30 ."),
        (
            "See https://example.org/a?b=1, or jo@example.org.",
            "See https://example.org/a?b=1 , or jo@example.org .",
        ),
        ("The U.S. team, e.g. O'Neil...", "The U.S. team , e.g. O'Neil ..."),
        ("Good\U0001f44d\U0001f3fd!! cafe\u0301", "Good \U0001f44d\U0001f3fd !! cafe\u0301"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenise(text)] == tokens.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Ames paid 3.5 dollars. ", "She left."],
        ['"Stop!" Pete said. ', '"Why?" ', "Nobody knew."],
        ["He moved to the U.S. ", "Then he came back."],
        ["Harvest Notes\n", "The apples ripened early this year, and we picked\nthem in August."],
        ["We need:\n", "- two eggs\n", "- some milk"],
        ["1. Open the lid\n", "2. Pour the water"],
        ["It is old. [12] ", "It still works."],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == [sentence.strip() for sentence in expected]


@given(prose, st.booleans())
def test_spans_slice_any_text_and_never_overlap(parser, text, minimal):
    analysis = parser(text, non_explicit=True, minimal=minimal)
    assert analysis.document.text == text
    assert all(text[start:end] == word for word, start, end in analysis.document.tokens)
    covered = "".join(token.text for token in analysis.document.tokens)
    assert [c for c in covered if c.isalnum()] == [c for c in text if c.isalnum()]
    for relation in analysis:
        spans = list(filter(None, (relation.connective, relation.arg1, relation.arg2)))
        for span in spans:
            spelt = "".join(token.text for token in span.tokens)
            assert [c for c in span.text if c.isalnum()] == [c for c in spelt if c.isalnum()]
        assert all(set(a.indices).isdisjoint(b.indices) for a, b in combinations(spans, 2))
        assert 0 <= relation.confidence <= 1


@pytest.mark.parametrize(
    "saved",
    [
        STORY.replace("\n", "\r\n").encode(),
        STORY.encode("utf-8-sig"),
        STORY.encode("utf-16"),
        STORY.encode("cp1252"),
        STRAIGHT.encode(),
        WRAPPED.encode(),
        f"\n\n{STORY}\n\n\n".encode(),
    ],
    ids=["crlf", "bom", "utf-16", "cp1252", "straight", "wrapped", "blank lines"],
)
def test_ways_of_saving_a_text_give_the_same_relations(parser, tmp_path, saved):
    def summary(analysis):
        return [(r.sense, r.confidence, r.arg1.indices, r.arg2.indices) for r in analysis]

    (tmp_path / "story.txt").write_bytes(saved)
    [read] = crfdisc.read(tmp_path / "story.txt")
    assert "caf\u00e9" in read.document.text and "\r" not in read.document.text
    assert len(parser(STORY)) >= 4
    assert summary(parser(read, non_explicit=True)) == summary(parser(STORY, non_explicit=True))


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\n ",
        "we ran and " * 700,
        "x" * 10_000,
        "?" * 10_000,
        "? " * 500,
        "\u4e0b\u96e8\u4e86\u3002" * 200,
        "a.@-" * 500,
    ],
    ids=["empty", "blank", "no stops", "long word", "marks", "spaced marks", "chinese", "symbols"],
)
def test_odd_texts_keep_their_offsets(parser, text):
    document = parser(text, non_explicit=True).document
    assert "".join(text[t.start : t.end] for t in document.tokens) == "".join(text.split())
    assert len(document.leaves) == len(document.tokens)


def test_the_callers_tokens_and_long_sentences_are_kept(parser):
    tokens = [["We", "didn't", "stay", "because", "ice-cream", "melts"], "so we ran".split() * 400]
    analysis = parser(Document.from_tokens(tokens))
    assert [sentence.tree.leaves() for sentence in analysis.document.sentences] == tokens
    assert analysis[0].connective.indices == (3,)


def test_any_callable_can_replace_the_parser():
    tree = nltk.Tree.fromstring(
        "(S (NP (PRP We)) (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))))"
    )
    own = crfdisc.load("clac", syntax=lambda words: tree)
    assert own("We left because it rained").document.sentences[0].tree[0] == tree
    with pytest.raises(InputError, match="has 2 tokens but its tree has 5"):
        own("We left")


def test_a_sentence_gets_the_same_tree_and_vectors_in_any_company():
    preprocess = Preprocessor(bundled_syntax, with_vectors=True)
    rows = [["We", "sold", str(n), "pies", "."] for n in range(SENTENCES_IN_A_ROW + 2)]
    together = preprocess(Document.from_tokens(rows)).sentences
    for words, sentence in zip(rows, together, strict=True):
        [alone] = preprocess(Document.from_tokens([words])).sentences
        assert sentence.parse == alone.parse
        assert (sentence.vectors == alone.vectors).all()


def test_crossing_spans_yield_to_likelier_ones():
    assert nested([(1, 3), (2, 4), (0, 4), (1, 2)]) == [(0, 4), (1, 3), (1, 2)]


def test_train_syntax_learns_a_treebank(cli, gum, tmp_path):
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer

    from crfdisc.model.store import bundled_syntax

    tokenizer = Tokenizer.from_str(bundled_syntax().tokenizer.decode())
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    transformers.set_seed(0)
    config = transformers.BertConfig(num_hidden_layers=1, **shape)
    transformers.BertModel(config).save_pretrained(tmp_path / "base")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(
        tmp_path / "base"
    )
    result = cli(
        "train-syntax", gum, "-o", tmp_path / "own", "--base", tmp_path / "base", "--epochs", 25
    )
    assert result.status == 0
    [relation] = crfdisc.load("clac", syntax=tmp_path / "own")(
        "the nurse left because the judge sang."
    )
    assert relation.arg2.text == "the judge sang"
    assert not (tmp_path / "own.checkpoint").exists()
