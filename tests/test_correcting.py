"""From a run to a review sheet, and back to a corpus."""

import csv
import shutil
import subprocess

import openpyxl
import pytest

import crfdisc

TEXTS = {
    "007": "Zoë left because it rained. The shop, the owner said, will close if the rent rises.\n\n-5 degrees felt mild, but we froze. We froze. The pipes burst following the frost.",
    "2024-01-05": 'He said "no" (twice) and he left. However, she stayed.',
}


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "texts" / f"{name}.txt").write_text(text, encoding="utf-8")
    cli("segment", tmp_path / "texts", "-o", tmp_path / "run.sqlite")
    return tmp_path / "run.sqlite"


@pytest.fixture
def rows(cli, run):
    """The sheet's rows under their connectives, each accepted."""
    lines = cli("convert", run, "--format", "review").out.splitlines()
    return {row["connective"]: row | {"verdict": "accept"} for row in csv.DictReader(lines)}


@pytest.fixture
def correct(cli, run, tmp_path):
    def with_rows(rows, *options, encoding="utf-8", delimiter=","):
        with (tmp_path / "sheet.csv").open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
        return cli("correct", run, tmp_path / "sheet.csv", "-o", tmp_path / "corpus", *options)

    return with_rows


def relations(path):
    return [
        (
            found.document.id,
            r.type,
            r.sense,
            *(x and x.char_spans for x in (r.connective, r.arg1, r.arg2)),
        )
        for found in crfdisc.read(path)
        for r in found
    ]


def words(path):
    return [
        (str(r.connective), r.arg1.text, r.arg2.text) for found in crfdisc.read(path) for r in found
    ]


@pytest.mark.parametrize(
    "saved",
    [{}, {"encoding": "cp1252", "delimiter": ";"}, {"encoding": "utf-16", "delimiter": "\t"}],
)
def test_accepted_rows_come_back_exactly_in_any_order(correct, rows, run, tmp_path, saved):
    assert correct(sorted(rows.values(), key=lambda row: row["arg2"]), **saved).status == 0
    assert relations(tmp_path / "corpus") == relations(run) and len(rows) >= 4


@pytest.mark.parametrize(
    ("first", "second"), [("xlsx", None), ("xlsx", "xlsx"), ("xlsx", "csv"), ("csv", "xlsx")]
)
def test_a_sheet_survives_libreoffice(cli, root, run, tmp_path, first, second):
    cli("segment", tmp_path / "texts", root / "data" / "sample.txt", "--all", "-o", run)
    sheet = tmp_path / f"sheet.{first}"
    cli("convert", run, "--format", "review", "-o", sheet)
    if first == "xlsx":
        book = openpyxl.load_workbook(sheet)
        assert len(book.active.data_validations.dataValidation) == 3
        for cell in book.active["I"][1:]:
            cell.value = "accept"
        book.save(sheet)
    else:
        sheet.write_bytes(sheet.read_bytes().replace(b",,r", b",accept,r"))
    if second:
        office = shutil.which("soffice") or pytest.skip("LibreOffice is not on the PATH")
        profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
        command = [
            office,
            profile,
            "--headless",
            "--convert-to",
            second,
            "--outdir",
            tmp_path / "saved",
            sheet,
        ]
        subprocess.run(command, check=True, capture_output=True)
        sheet = tmp_path / "saved" / f"sheet.{second}"
    result = cli("correct", run, sheet, "-o", tmp_path / "corpus")
    assert result.status == 0, result.err
    assert sorted(relations(tmp_path / "corpus"), key=str) == sorted(relations(run), key=str)


def test_rows_are_edited_rejected_and_added(correct, rows, tmp_path):
    added = {
        "document": "007",
        "connective": "following",
        "arg1": "the pipes burst",
        "arg2": "the frost",
        "sense": "temporal.asynchronous.succession",
        "verdict": "OK",
    }
    edited = rows["if"] | {"arg1": "The shop ... will close", "arg2": "the rent"}
    assert correct([rows["because"] | {"verdict": "reject"}, edited, added]).status == 0
    assert words(tmp_path / "corpus") == [
        ("if", "The shop will close", "the rent"),
        ("following", "The pipes burst", "the frost"),
    ]


def test_every_fault_is_reported_with_its_row_in_one_pass(correct, rows, tmp_path):
    result = correct([
        rows["because"] | {"arg2": "it rainde", "sense": "Contingency.Cause.Raeson"},
        rows["if"] | {"arg1": "will close if the rent"},
        dict.fromkeys(rows["if"], "") | {"document": "007", "arg1": "degrees felt mild", "arg2": "froze", "sense": "EntRel", "verdict": "accept"},
        rows["However"] | {"arg2": "stayed", "verdict": ""},
    ])  # fmt: skip
    sense, absent, overlap, ambiguous, unjudged = result.err.splitlines()
    assert "sheet.csv:2" in sense and "did you mean 'Contingency.Cause.Reason'" in sense
    assert "sheet.csv:2" in absent and "did you mean 'it rained'" in absent
    assert "sheet.csv:3" in overlap and "overlap in 'the rent'" in overlap
    assert "sheet.csv:4" in ambiguous and "ambiguous (sentences 3, 4)" in ambiguous
    assert "sheet.csv:5" in unjudged and "no verdict" in unjudged
    assert result.status == 1 and not (tmp_path / "corpus").exists()


def test_unreviewed_rows_are_neither_gold_nor_counted_against_a_model(
    correct, rows, parser, tmp_path
):
    correct([row | {"verdict": "accept" * (name == "because")} for name, row in rows.items()])
    [gold] = crfdisc.read(tmp_path / "corpus")
    assert words(tmp_path / "corpus") == [("because", "Zoë left", "it rained")]
    assert gold.document.words.index("but") in gold.unreviewed
    assert crfdisc.evaluate([gold], parser)["explicit", "connective"].precision == 1


def test_sense_names_of_ones_own_need_the_option(correct, rows, tmp_path):
    own = [rows["because"] | {"sense": "Grounds"}]
    assert "--new-senses" in correct(own).err
    assert correct(own, "--new-senses").status == 0
    assert crfdisc.read(tmp_path / "corpus")[0][0].sense == "Grounds"


def test_the_least_sure_are_picked(cli, run):
    def picked(*options):
        return list(
            csv.DictReader(cli("convert", run, "--format", "review", *options).out.splitlines())
        )

    everything = [r for found in crfdisc.read(run) for r in found]
    doubtful = min(everything, key=lambda r: r.confidence * r.sense_confidence)
    assert [row["connective"] for row in picked("--least-sure", 1)] == [doubtful.connective.text]
    assert len({row["document"] for row in picked("--least-sure-documents", 1)}) == 1
