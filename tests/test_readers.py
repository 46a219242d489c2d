import json
import shutil
import struct

import pytest

import crfdisc
from crfdisc import InputError
from crfdisc.formats.vectors import read_clusters, read_vectors

TEXT = "We left because it rained."


def pipe_row(columns, **fields):
    row = [""] * columns
    for key, value in fields.items():
        row[int(key[1:])] = value
    return "|".join(row) + "\n"


def write_pipes(folder, rows, text=TEXT, name="one.txt"):
    for part, content in (("raw", text), ("ann", rows)):
        (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / part / name).write_text(content, encoding="utf-8")
    return folder


def texts(relation):
    return relation.connective.text, relation.arg1.text, relation.arg2.text, relation.senses


def test_gum_has_splits_genres_paragraphs_and_links(gum):
    dev = crfdisc.read(gum, split="dev")
    assert (len(dev), len(crfdisc.read(gum)), dev[0].genre) == (5, 18, "news")
    assert dev[0].document.text.count("\n\n") == 2
    assert dev[0].links[3] == (2, "joint")
    assert not any(relation.arg2.text.endswith(".") for relation in dev[0])


def test_gum_quirks_are_mended_or_counted_in_one_warning(tmp_path, caplog):
    rows = [
        "Explicit:Cmparison.Concession:but:4:1-3:5-6",
        "Explicit:Comparison.Contrast :but:4:1-3:5-6",
        "Explicit:Comparison.Contrast:_:_:1-3:5-6",
        "Explicit:Comparison.Contrast:but:4:1-5:5-6",
        "NoRel:NoRel:_:_:1-3:5-6",
    ]
    words = [
        ("1", "I", f"PDTB={';'.join(rows)}"),
        ("2-3", "can't", "_"),
        ("2", "ca", "_"),
        ("3", "n't", "_"),
    ]
    words += [("4", "but", "_"), ("5", "go", "SpaceAfter=No"), ("5.1", "on", "_"), ("6", ".", "_")]
    lines = "".join("\t".join([n, word, *"_" * 7, misc]) + "\n" for n, word, misc in words)
    files = {
        "dep/GUM_a_b.conllu": f"# text = I can't but go.\n{lines}",
        "const/GUM_a_b.ptb": "(ROOT (S (PRP I) (MD ca) (RB n't) (CC but) (VB go) (. .)))",
        "dep/GUM_reddit_c.conllu": "# text = __ _\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    [gold] = crfdisc.read(tmp_path)
    assert gold.document.text == "I can't but go."
    assert list(map(texts, gold)) == [
        ("but", "I can't", "go", ("Comparison.Concession", "Comparison.Contrast"))
    ]
    [warning] = caplog.messages
    assert all(
        f"{x} (1)" in warning
        for x in ("NoRel rows", "masked documents", "a connective", "overlapping arguments")
    )


def test_tokens_that_disagree_with_their_tree_are_refused(gum, tmp_path):
    tree = shutil.copytree(gum, tmp_path / "gum") / "const" / "GUM_news_0.ptb"
    tree.write_text(tree.read_text().replace("(DT the)", "", 1))
    with pytest.raises(InputError, match=r"GUM_news_0\.ptb: the sentence .* but its tree has"):
        crfdisc.read(tmp_path / "gum")


@pytest.mark.parametrize(
    "row",
    [
        pipe_row(
            34, c0="Explicit", c1="8..15", c8="Contingency.Cause.Reason", c14="0..7", c20="16..25"
        ),
        pipe_row(
            27, c0="explicit", c1="8..15", c8="contingency.cause.reason", c14="0..7;", c20="16..25"
        ),
        pipe_row(
            48, c0="Explicit", c3="8..15", c11="Contingency.Cause.Reason", c22="0..7", c32="16..25"
        ),
    ],
)
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_each_pipe_layout(tmp_path, row, bom):
    [[relation]] = crfdisc.read(write_pipes(tmp_path, row, bom + TEXT))
    assert texts(relation) == ("because", "We left", "it rained", ("Contingency.Cause.Reason",))


def test_pipe_offsets_count_a_bom_and_rejected_rows_are_skipped(tmp_path):
    row = {"c0": "Explicit", "c1": "9..16", "c8": "A", "c9": "B", "c14": "1..8", "c20": "17..26"}
    rows = pipe_row(34, **row) + pipe_row(34, **row | {"c8": "C", "c27": "Rejected"})
    [gold] = crfdisc.read(write_pipes(tmp_path, rows, "\ufeff" + TEXT))
    assert gold.document.text == "\ufeff" + TEXT
    assert list(map(texts, gold)) == [("because", "We left", "it rained", ("A", "B"))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Explicit|8..15\n", r"one\.txt:1: 2 columns"),
        (pipe_row(34, c0="Explicit", c1="8-15"), "not a span list"),
        (pipe_row(34, c0="Explicit", c1="8..15", c14="0..7", c20="16..900"), "do not fit"),
    ],
)
def test_bad_pipe_files_name_their_fault(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        crfdisc.read(write_pipes(tmp_path, rows))


def test_wsj_sections_make_the_standard_splits(tmp_path):
    for name in ("00/wsj_0001", "02/wsj_0201", "21/wsj_2101", "22/wsj_2201", "23/wsj_2301"):
        write_pipes(tmp_path, "", name=name)
    found = [
        [x.document.id for x in crfdisc.read(tmp_path, split=s)] for s in ("train", "dev", "test")
    ]
    assert found == [["wsj_0201", "wsj_2101"], ["wsj_2201"], ["wsj_2301"]]


def test_a_corpus_survives_conll_pipes_and_conll_again(cli, gum, tmp_path):
    source = gum
    for step, layout in enumerate(["conll", "pipe", "conll"]):
        assert cli("convert", source, "--format", layout, "-o", tmp_path / str(step)).status == 0
        source = tmp_path / str(step)
    scores = crfdisc.evaluate(gum, source / "relations.json", split="all")
    assert scores["all", "full"].f1 == scores["explicit", "connective"].f1 == 1


def test_a_failed_parse_is_parsed_again(cli, gum, tmp_path, parser):
    cli("convert", gum, "--split", "test", "--format", "conll", "-o", tmp_path / "c")
    path = tmp_path / "c" / "parses.json"
    parses = json.loads(path.read_text())
    parses["GUM_news_test"]["sentences"][0]["parsetree"] = "(())\n"
    path.write_text(json.dumps(parses))
    shutil.rmtree(tmp_path / "c" / "raw")
    [gold] = crfdisc.read(tmp_path / "c")
    assert gold.document.sentences[0].tree is None
    assert parser(gold)[0].arg2.text == gold[0].arg2.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\nx,"One, two"\n'),
        ("a.CSV", "Our survey\n\nID;Text\n\nx;One, two\n;\n"),
        ("a.tsv", "id\ttext\nx\tOne, two\n"),
        ("a.jsonl", '\n{"id": "x", "Text": "One, two"}\n\n'),
    ],
)
def test_documents_in_rows(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-16")
    [row] = crfdisc.read(tmp_path / name, text_field="text", id_field="id")
    assert (row.document.id, row.document.text) == ("x", "One, two")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"%PDF-1.7 ...", "a PDF file"),
        ("a.docx", b"PK\x03\x04...", ".docx"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.ptb", b"Just some words.", "--from text"),
        ("a.conllu", b"1 We we\n", "a.conllu:1: not a CoNLL-U line"),
        ("a.csv", b"id,body\n1,Hello\n", "no header line names 'text'"),
        ("a.csv", b"id,text\n1,Hello, there\n", "a.csv:2: more cells"),
        ("a.csv", b'id,text\n1,"Hello\n2,There\n', "a.csv:2: unexpected end"),
        ("a.jsonl", b'{"text": 5}\n', "a.jsonl:1: no text"),
        ("a.jsonl", b'{"text": "a"\n', "a.jsonl:1: not valid JSON"),
    ],
)
def test_bad_files_get_one_line(refused, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    line = refused("segment", tmp_path / name, "--text-field", "text", "--model", "clac")
    assert name in line and message in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "\u00a35", "charset=windows-1252 caf\u00e9", "?" * 500 + "\u2019"]
)
def test_short_and_noisy_texts_are_decoded_exactly(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert crfdisc.read(tmp_path / "a.txt")[0].document.text == text


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("\u0141\u00f3d\u017a".encode("cp1250"))
    assert (
        crfdisc.read(tmp_path / "a.txt", encoding="cp1250")[0].document.text
        == "\u0141\u00f3d\u017a"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"Cat 9 9\ncat 1 2\ndog 3 4\n"),
        ("word2vec.vec", b"2 2\r\nCat 1 2\r\ndog 3 4\r\n"),
        (
            "word2vec.bin",
            b"2 2\ndog " + struct.pack("<2f", 3, 4) + b"\ncat " + struct.pack("<2f", 1, 2),
        ),
    ],
)
def test_word_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = read_vectors(tmp_path / name, ["cat", "cow"])
    assert {word: vector.tolist() for word, vector in found.items()} == {"cat": [1, 2]}


def test_brown_clusters(tmp_path):
    (tmp_path / "paths").write_text("01\tcat\t5\n10\tCat\t2\n11\tDog\t3\n")
    assert read_clusters(tmp_path / "paths") == {"cat": "01", "dog": "11"}
