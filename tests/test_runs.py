"""A saved run, and the tables that are made from it."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest

import crfdisc
from crfdisc.formats.writers import workbook

NOTES = 'id,stars,note\na,1,"=SUM(A1) fell, the clerk said, because 1-2 failed."\nb,5,Fine.\nc,4,"If it rains,\r\nthen we stay."\n'


@pytest.fixture
def run(cli, root, tmp_path):
    path = tmp_path / "run.sqlite"
    assert cli("segment", root / "data" / "sample.txt", "--all", "-o", path).status == 0
    return path


@pytest.fixture
def notes(cli, tmp_path):
    (tmp_path / "notes.csv").write_text(NOTES, newline="")
    path = tmp_path / "notes.sqlite"
    cli("segment", tmp_path / "notes.csv", "--text-field", "note", "--id-field", "id", "-o", path)
    return path


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize(
    "options",
    [
        ["--format", "jsonl"],
        ["--format", "conll"],
        ["--format", "html"],
        ["--format", "concordance"],
        ["--format", "csv", "--wide"],
        ["--summary"],
        ["--sense", "Contingency", "--senses", "level2", "--min-confidence", 0.5],
        ["--connective", "but,if"],
    ],
)
def test_converting_a_run_gives_what_segment_writes(cli, root, run, options):
    direct = cli("segment", root / "data" / "sample.txt", "--all", *options).out
    assert cli("convert", run, *options).out == direct != ""


@pytest.mark.parametrize(
    "text", ["Zoë \U0001f600 left\u00adout\x00 because \ud800 it hur-\nried.", ""]
)
def test_any_text_comes_back_whole(cli, tmp_path, text):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "x\udc80", "text": text}))
    source = (tmp_path / "a.jsonl", "--text-field", "text", "--id-field", "id")
    assert cli("segment", *source, "-o", tmp_path / "r.db").status == 0
    assert crfdisc.read(tmp_path / "r.db")[0].document.text == text
    direct = cli("segment", *source, "--format", "jsonl").out
    assert cli("convert", tmp_path / "r.db", "--format", "jsonl").out == direct


def test_a_run_is_an_ordinary_database(notes):
    assert query(notes, "PRAGMA user_version") == [(1,)]
    assert query(
        notes, "SELECT id, json_extract(columns, '$.stars'), words FROM documents WHERE number > 1"
    ) == [("b", "5", 1), ("c", "4", 6)]
    assert query(notes, "SELECT head, source FROM relations") == [
        ("because", "the clerk"),
        ("if then", None),
    ]
    [(options,)] = query(notes, "SELECT value FROM run WHERE key = 'options'")
    assert json.loads(options)["text_field"] == "note"


def test_the_manual_has_every_column_of_the_schema(root, run):
    manual = (root / "docs" / "runs.md").read_text(encoding="utf-8")
    for table in ("run", "documents", "relations"):
        for _, name, *_ in query(run, f"PRAGMA table_info({table})"):
            assert f"`{name}`" in manual


def test_a_run_of_schema_1_opens(cli, root):
    folder = root / "tests" / "models"
    written = cli("convert", folder / "schema1.sqlite", "--format", "jsonl").out
    wanted = map(json.loads, (folder / "schema1.jsonl").read_text().splitlines())
    for row, kept in zip(map(json.loads, written.splitlines()), wanted, strict=True):
        assert kept.items() <= row.items()


def test_a_newer_or_foreign_database_is_refused(refused, run, tmp_path):
    query(run, "PRAGMA user_version = 2")
    assert "upgrade crfdisc" in refused("convert", run)
    query(tmp_path / "other.db", "CREATE TABLE t (x)")
    assert "not a saved run" in refused("stats", tmp_path / "other.db")
    assert "no such file" in refused("convert", tmp_path / "absent.sqlite")


def test_files_of_one_name_keep_their_folders(cli, root, tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        shutil.copy(root / "data" / "sample.txt", tmp_path / name)
    cli("segment", tmp_path / "old", tmp_path / "new", "-o", tmp_path / "r.sqlite")
    assert query(tmp_path / "r.sqlite", "SELECT id, folder FROM documents") == [
        ("old/sample", "old"),
        ("new/sample", "new"),
    ]


def test_evaluate_takes_a_run(cli, gum, tmp_path):
    for name in ("r.sqlite", "r.jsonl"):
        cli("segment", gum, "--split", "dev", "-o", tmp_path / name)
    first, second = (cli("evaluate", gum, tmp_path / x).out for x in ("r.sqlite", "r.jsonl"))
    assert first == second != ""


def test_a_data_frame_has_a_flat_row_for_each_relation(notes):
    pytest.importorskip("pandas")
    frame = crfdisc.to_pandas(notes)
    assert frame[["document", "stars", "arg2_role", "sentence"]].to_numpy().tolist() == [
        ["a", "1", "cause", 1],
        ["c", "4", "condition", 1],
    ]
    assert frame.loc[0, "source"] == "the clerk" and frame.loc[0, "sentence_text"].endswith(
        "failed."
    )
    first, empty, _ = crfdisc.read(notes)
    assert first.to_pandas().equals(frame[:1].infer_objects().astype(first.to_pandas().dtypes))
    assert empty.to_pandas().empty and "arg1" in empty.to_pandas()


def test_pipe_names_its_texts(parser):
    assert [x.document.id for x in parser.pipe(["A.", "B."])] == ["document-1", "document-2"]
    assert [x.document.id for x in parser.pipe(["A.", "B."], ids=[7, "x"])] == ["7", "x"]
    with pytest.raises(crfdisc.UsageError, match="text 2 has no ID"):
        list(parser.pipe(["A.", "B."], ids=[7]))


def test_a_workbook_keeps_text_as_text(cli, notes, tmp_path):
    cli("convert", notes, "-o", tmp_path / "out.xlsx")
    header, first, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    cells = dict(zip((cell.value for cell in header), first, strict=True))
    assert (cells["arg1"].value.lstrip("="), cells["arg1"].data_type) == ("SUM(A1) fell", "s")
    assert cells["arg2"].value == "1-2 failed" and cells["confidence"].data_type == "n"


def test_a_workbook_at_excels_limits(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    workbook.write_workbook(tmp_path / "a.xlsx", ["x"], [["=1+1"], ["b"], ["c" * 40_000]], {})
    first, second = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert (first["A2"].value, first["A2"].data_type) == ("=1+1", "s")
    assert (first.max_row, len(second["A2"].value)) == (3, 32_767)
    assert "the rest are on another" in caplog.text and "cut 1 cells" in caplog.text


@pytest.mark.parametrize("name", ["out.parquet", "out.XLS", "out.docx", "out.csv.gz"])
def test_an_extension_that_we_cannot_honour_is_refused(refused, run, tmp_path, name):
    assert "cannot write" in refused("convert", run, "-o", tmp_path / name, status=2)


def test_the_concordance_shows_both_sides(cli, notes, tmp_path):
    cli("convert", notes, "--format", "concordance", "-o", tmp_path / "k.csv")
    rows = csv.DictReader(io.StringIO((tmp_path / "k.csv").read_text(encoding="utf-8-sig")))
    assert [(x["left"], x["connective"], x["right"]) for x in rows] == [
        ("'=SUM(A1) fell, the clerk said,", "because", "1-2 failed."),
        ("", "If", "it rains, then we stay."),
    ]
