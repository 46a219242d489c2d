import csv
import io
import json
import shutil

import pytest

import crfdisc
from crfdisc.core.senses import CONLL

HOSTILE = "=A1 went home because he typed <script> and \x1b[31m or \x9b2J on the screen."


@pytest.fixture
def sample(root):
    return root / "data" / "sample.txt"


def objects(result):
    assert result.status == 0, result.err
    return list(map(json.loads, result.out.splitlines()))


def test_text_output_from_standard_input(cli):
    result = cli("segment", "-", stdin=b"We left because it rained.")
    heading, *arguments = result.out.strip().splitlines()
    assert heading.startswith("stdin:1  because  Contingency.Cause.Reason  ")
    assert arguments == ["  Arg1  We left", "  Arg2  it rained"]


def test_jsonl_offsets_index_the_text(cli, sample):
    rows, text = objects(cli("segment", sample, "--all", "--format", "jsonl")), sample.read_text()
    released = ["DocID", "ID", "Type", "Sense", "Confidence", "Connective", "Arg1", "Arg2"]
    assert list(rows[0])[:8] == released
    assert len({row["ID"] for row in rows}) == len(rows) > 5
    for span in (row[key] for row in rows for key in ("Connective", "Arg1", "Arg2")):
        assert " ".join(text[a:b] for a, b in span["CharacterSpanList"]) == span["RawText"]


def test_the_conll_format_has_only_valid_types_and_senses(cli, sample):
    rows = objects(cli("segment", sample, "--all", "--format", "CoNLL"))
    assert {row["Type"] for row in rows} <= {"Explicit", "Implicit", "AltLex", "EntRel"}
    assert {sense for row in rows for sense in row["Sense"]} <= CONLL


def test_filters_and_sense_levels(cli, sample):
    def found(*options):
        return objects(cli("segment", sample, "--format", "jsonl", *options))

    assert [x["Connective"]["RawText"] for x in found("--connective", "if,BUT")] == ["but", "If"]
    assert {x["Sense"][0] for x in found("--sense", "contingency", "--senses", "level1")} == {
        "Contingency"
    }
    middle = sorted(x["Confidence"] for x in found())[2]
    assert found("--min-confidence", middle) == [x for x in found() if x["Confidence"] >= middle]


def test_a_table_opens_in_excel_and_a_summary_adds_up(cli, root, tmp_path):
    source = (root / "data" / "reviews.csv", "--text-field", "review", "--id-field", "id")
    assert cli("segment", *source, "-o", tmp_path / "out.csv").status == 0
    written = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert written.startswith("\ufeffdocument,")
    first = next(csv.DictReader(io.StringIO(written[1:])))
    assert (first["document"], first["connective"], first["arg1_offsets"]) == ("r1", "but", "0..24")
    assert "r1\t11\tconnective\tbut\t1\t90.91" in cli("segment", *source, "--summary").out


@pytest.mark.parametrize(
    "layout", ["text", "jsonl", "conll", "csv", "tsv", "html", "pipe", "disrpt"]
)
def test_hostile_text_comes_out_inert(cli, tmp_path, layout):
    path = tmp_path / "=<script>\x1b[2J.txt"
    path.write_text(HOSTILE, encoding="utf-8")
    result = cli("segment", path, "--format", layout)
    assert result.status == 0 and ("because" in result.out or "Explicit" in result.out)
    assert "\x1b" not in result.out and "\x9b" not in result.out
    if layout == "html":
        assert "<script>" not in result.out
    if layout in ("csv", "tsv"):
        rows = csv.reader(io.StringIO(result.out), delimiter="," if layout == "csv" else "\t")
        assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)


def test_a_walk_names_documents_and_goes_on_past_bad_files(cli, sample, tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("a.txt", "a.md", "sub/b.TXT", ".hidden.txt"):
        shutil.copy(sample, tmp_path / name)
    (tmp_path / "c.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "empty.txt").touch()
    result = cli("segment", tmp_path, tmp_path / "absent.txt", "--format", "jsonl")
    assert result.status == 1
    assert {json.loads(line)["DocID"] for line in result.out.splitlines()} == {"a", "sub/b"}
    clash, pdf, absent = result.err.splitlines()
    assert "has the ID 'a'" in clash and "PDF" in pdf and "No such file" in absent


def test_neither_an_input_nor_an_earlier_output_is_lost(refused, sample, tmp_path):
    path = shutil.copy(sample, tmp_path / "a.txt")
    assert "among the inputs" in refused("segment", path, "-o", path, status=2)
    assert "among the inputs" in refused("segment", tmp_path, "-o", path, status=2)
    assert "No such file" in refused("segment", tmp_path / "typo.txt", "-o", path)
    assert path.read_text() == sample.read_text() and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "clac", "--all"], "explicit relations only"),
        (["--sense", "Contingensy"], "did you mean 'contingency'"),
        (["--resume"], "needs the -o"),
        (["--summary", "--format", "html"], "csv or tsv"),
        (["--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_wrong_usage(refused, sample, options, message):
    assert message in refused("segment", sample, *options, status=2)


def test_pipe_output_reads_back(cli, sample, tmp_path):
    cli("segment", sample, "--all", "--format", "pipe", "-o", tmp_path / "pipes")
    rows = (tmp_path / "pipes" / "ann" / "sample.txt").read_text().splitlines()
    assert {row.count("|") for row in rows} == {33}
    assert json.loads(cli("evaluate", tmp_path / "pipes", "--json").out)["all"]["full"]["f1"] == 1


@pytest.mark.parametrize("suffix", ["tok", "conllu"])
def test_disrpt_output_keeps_its_lines(cli, tmp_path, suffix):
    words = "We left as soon as it rained .".split()
    lines = ["# newdoc id = d"] + [
        "\t".join([str(n), w, *"_" * 7, "X=1|Conn=B-conn"]) for n, w in enumerate(words, 1)
    ]
    (tmp_path / f"a.{suffix}").write_text("\n".join(lines) + "\n\n")
    written = cli("segment", tmp_path / f"a.{suffix}", "--format", "disrpt").out.strip().split("\n")
    assert [line.partition("|Conn=")[0] for line in written] == [
        line.partition("|Conn=")[0] for line in lines
    ]
    assert [line.partition("|Conn=")[2][0] for line in written[1:]] == list("OOBIIOOO")


def test_explain_shows_each_stage(cli, root):
    shown = cli("segment", root / "data" / "sample.ptb", "--explain").out
    assert "path: IN > SBAR > VP > VP > S > ROOT" in shown and "trimmer: cut" in shown
    assert any(
        line.split()[:1] == ["Arg2"] and line.endswith("S     demand has fallen")
        for line in shown.splitlines()
    )
    assert (
        "sense: if "
        in cli("segment", root / "data" / "sample.ptb", "--explain", "--model", "clac").out
    )


def test_label_answers_every_id(cli, gum, tmp_path):
    cli("convert", gum, "--split", "test", "--format", "conll", "-o", tmp_path / "c")
    gold = list(map(json.loads, (tmp_path / "c" / "relations.json").read_text().splitlines()))
    (tmp_path / "c" / "relations.json").unlink()
    answers = objects(cli("label", tmp_path / "c"))
    assert [row["ID"] for row in answers] == [row["ID"] for row in gold]
    assert {row["Sense"][0] for row in answers} <= CONLL
    assert {row["Sense"][0] for row in answers if row["Connective"]["RawText"] == "because"} == {
        "Contingency.Cause.Reason"
    }


def test_to_dicts_equals_the_json_lines(cli, parser, sample):
    [read] = crfdisc.read(sample)
    assert parser(read).to_dicts() == objects(cli("segment", sample, "--format", "jsonl")) != []


def test_the_minimal_flag_moves_a_modifier_into_the_connective(cli):
    text = b"The dam burst two days after the engineers left."
    usual, minimal = (cli("segment", "-", *flag, stdin=text).out for flag in ([], ["--minimal"]))
    assert "  two days after  " in minimal and "  after  " in usual


def test_the_syntax_flag_supplies_the_trees(cli, root):
    tiny = root / "tests" / "models" / "format1-full"  # its parser knows only the toy grammar
    command, text = ("segment", "-", "--model", "clac"), b"Prices have risen, although few buy."
    assert "Arg2  few buy" in cli(*command, stdin=text).out
    result = cli(*command, "--syntax", tiny, "--format", "jsonl", stdin=text)
    assert (
        objects(result)
        == crfdisc.load("clac", syntax=tiny)(crfdisc.Document("stdin", text.decode())).to_dicts()
        != objects(cli(*command, "--format", "jsonl", stdin=text))
    )
