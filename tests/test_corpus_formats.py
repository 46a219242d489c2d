"""The corners of other people's formats, and the limits on their size."""

import csv
import json

import conllu
import pytest

import crfdisc
from crfdisc.batch import inputs
from crfdisc.core import brackets, limits
from crfdisc.formats.corpora.rels import class_of_sense
from crfdisc.formats.files import write_files

TREE = "(S (NP (PRP We)) (VP (VBD left)))"
RELS = "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks unit1_sent unit2_sent dir rel_type orig_label label"


def word_lines(words):
    return "".join("\t".join([str(n), word, *"_" * 8]) + "\n" for n, word in enumerate(words, 1))


def never(*_):
    raise AssertionError("the input was built before it was refused")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("many.ptb", f"{TREE}\n" * 3000, "characters"),
        ("long.ptb", f"(S {'(NN a) ' * 2001} unread", "2,000 tokens"),
        ("long.conllu", word_lines("a" * 2001), "2,000 tokens"),
    ],
    ids=lambda value: value[:12],
)
def test_limits_are_checked_before_the_slow_work(
    refused, tmp_path, monkeypatch, name, content, message
):
    for module in (limits, brackets):
        monkeypatch.setattr(module, "MAX_CHARACTERS", 20_000)
    monkeypatch.setattr(inputs, "document_of", never)
    monkeypatch.setattr(conllu, "parse", never)
    (tmp_path / name).write_text(content)
    assert message in refused("segment", tmp_path / name, "--model", "clac")


def test_comments_before_the_first_document_belong_to_it(cli, tmp_path):
    lines = "# generator = a tagger\n# newdoc\n# sent_id = 1\n" + word_lines(
        "We left as it rained".split()
    )
    (tmp_path / "a.conllu").write_text(lines + "\n")
    assert [x.document.id for x in crfdisc.read(tmp_path / "a.conllu")] == ["a"]
    [sentence] = conllu.parse(cli("segment", tmp_path / "a.conllu", "--format", "disrpt").out)
    assert sentence.metadata["generator"] == "a tagger" and len(sentence) == 5


def test_numbered_and_bare_trees_mix(tmp_path):
    (tmp_path / "a.ptb").write_text(f"1\t{TREE}\n{TREE}\n3. {TREE}\n# not this one: {TREE}\n")
    assert len(crfdisc.read(tmp_path / "a.ptb")[0].document.sentences) == 3


def test_disrpt_relations_are_labelled_in_place(cli, refused, tmp_path):
    first, second = "We left because it rained .", "However , the bus was late ."
    rows = [
        RELS.split(),
        ["d", "1-2", "3-6", *"____", "1-6", "1-6", first, first, "1<2", "explicit", "_", "_"],
        ["d", "1-6", "7-13", *"____", "1-6", "7-13", first, second, "1<2", "explicit", "_", "_"],
    ]
    (tmp_path / "a.rels").write_text("".join("\t".join(row) + " \n" for row in rows))
    written = [line.split("\t") for line in cli("label", tmp_path / "a.rels").out.splitlines()]
    assert [row[:13] for row in written] == [row[:13] for row in rows]
    assert written[1][13:] == ["contingency.cause.reason", "causal"]
    assert written[2][14] in ("concession", "contrast")
    assert "crfdisc label" in refused("segment", tmp_path / "a.rels")


def test_senses_get_the_tasks_own_classes(corpora):
    with (corpora / "disrpt" / "eng.pdtb.tedm_dev.rels").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    senses = (row["orig_label"].partition(";")[0] for row in rows)
    assert list(map(class_of_sense, senses)) == [row["label"] for row in rows]


def test_every_row_of_the_ted_talks_is_labelled(cli, corpora):
    path = corpora / "disrpt" / "eng.pdtb.tedm_dev.rels"
    gold, ours = (
        [line.rpartition("\t")[2] for line in text.splitlines()[1:]]
        for text in (path.read_text(encoding="utf-8"), cli("label", path).out)
    )
    right = sum(a == b for a, b in zip(gold, ours, strict=True))
    assert right > 1.2 * max(map(gold.count, gold))  # what the commonest label would get


def test_the_pdtb2_as_one_table(tmp_path):
    header = "Relation,Section,FileNumber,Connective_SpanList,ConnHead,ConnHeadSemClass1,ConnHeadSemClass2,Arg1_SpanList,Arg2_SpanList"
    rows = "Explicit,22,7,17..24,because,Contingency.Cause.Reason,,9..16,25..34\nNoRel,22,7,,,,,9..34,36..45"
    write_files(
        tmp_path,
        {
            "pdtb2.csv": f"{header}\n{rows}\n",
            "raw/22/wsj_2207": ".START \n\nWe left because it rained. It is May.",
        },
    )
    [[relation]] = crfdisc.read(tmp_path, split="dev")
    assert [str(x) for x in (relation.arg1, relation.connective, relation.arg2)] == [
        "We left",
        "because",
        "it rained",
    ]
    assert crfdisc.evaluate(tmp_path / "pdtb2.csv")["explicit", "full"].f1 == 1


def test_a_pdtb_file_is_named_for_what_it_is(refused, tmp_path):
    write_files(tmp_path, {"gold/00/wsj_0003.pdtb": "____Explicit____", "raw/00/wsj_0003": "Text."})
    assert "the PDTB-2 release's own format" in refused("evaluate", tmp_path)


def test_the_annotators_numbered_folders(cli, gum, tmp_path):
    cli("convert", gum, "--split", "test", "--format", "pipe", "--sections", "-o", tmp_path / "p")
    assert sorted(x.relative_to(tmp_path / "p").as_posix() for x in tmp_path.rglob("*.txt")) == [
        "ann/01/GUM_news_test.txt",
        "raw/01/GUM_news_test.txt",
    ]
    scores = json.loads(cli("evaluate", gum, tmp_path / "p", "--split", "test", "--json").out)
    assert scores["all"]["full"]["f1"] == 1
