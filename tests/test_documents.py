import json
import shutil
import subprocess
import textwrap

import openpyxl
import pytest
from office import run, write_docx, write_pdf

import crfdisc
from crfdisc.formats.documents import office


def text_of(path, **options):
    [found] = crfdisc.read(path, **options)
    return found.document.text


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def test_a_page_gives_its_main_text(tmp_path):
    page = saved(tmp_path, "a.HTML", """<!doctype html><title>Tab</title><style>p {}</style>
        <nav><a href=/>Home</a></nav><div class="site-menu">Log in</div>
        <div><h1>Tides</h1><script>go()</script><p>We <b>left</b>
        early<sup><a href=#n>[1]</a></sup> &amp; dry.<p hidden>Secret<ul><li>One<li>Two</ul>
        <table><tr><td>Low<td>High</table><pre><code>x = 1</code></pre></div><footer>Ours</footer>""")  # fmt: skip
    assert text_of(page) == "Tides\n\nWe left early & dry.\n\nOne\n\nTwo\n\nLow\n\nHigh"
    assert text_of(page, shape="text").startswith("<!doctype")


def test_markdown_gives_its_prose(tmp_path):
    markdown = (
        "---\ntitle: Tab\n---\n# Tides\n\nWe *left* [early](http://x.org/a)[^1]\nand ~~wet~~ dry."
        "\n\n```\nx = 1\n```\n\n- One\n- Two\n\n| Low | High |\n| - | - |\n\n[^1]: At six.\n"
    )
    assert text_of(saved(tmp_path, "a.md", markdown)).split("\n\n") == [
        "Tides", "We left early and dry.", "One", "Two", "Low", "High", "At six.",
    ]  # fmt: skip


def test_word_accepts_changes_and_keeps_notes_out_of_sentences(tmp_path):
    changes = (
        f"<w:del><w:r><w:delText>stayed </w:delText></w:r></w:del><w:ins>{run('left')}</w:ins>"
        f"<w:moveFrom>{run(' late')}</w:moveFrom><w:moveTo>{run(' early')}</w:moveTo>"
    )
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    cells = "".join(f"<w:tc><w:p>{run(x)}</w:p></w:tc>" for x in ("Low", "High"))
    body = (
        f"<w:p>{run('We ')}{changes}{note}{run(' today.')}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    )
    path = write_docx(tmp_path / "a.docx", body, "At six.")
    assert text_of(path) == "We left early today.\n\nLow\n\nHigh\n\nAt six."


def test_a_pdf_is_read_by_columns_and_across_pages(tmp_path):
    prose = " ".join(
        f"the boat number {n} left the quay because the tide had turned and" for n in range(8)
    )
    lines = textwrap.wrap(prose, 30)
    pages = []
    for number, first in enumerate((0, 10), 1):
        body = [  # drawn row by row, and not in the order of reading
            (50 + 250 * (n // 5), 120 + 12 * (n % 5), 10, line)
            for n, line in sorted(enumerate(lines[first : first + 10]), key=lambda x: x[0] % 5)
        ]
        pages.append([(50, 30, 10, "Harbour Review"), *body, (280, 780, 10, f"Page {number}")])
    pages[0] += [(150, 80, 18, "Tides of the year"), (50, 700, 7, "1 A note on the quay.")]
    assert text_of(write_pdf(tmp_path / "a.pdf", pages)).split("\n\n") == [
        "Tides of the year", prose, "1 A note on the quay.",
    ]  # fmt: skip


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_one_text_gives_the_same_relations_in_every_format(parser, root, tmp_path):
    soffice = shutil.which("soffice") or pytest.skip("LibreOffice is not on the PATH")
    text = (root / "data" / "sample.txt").read_text()
    title, *paragraphs = text.strip().split("\n\n")
    page = saved(
        tmp_path, "a.html", f"<h1>{title}</h1>" + "".join(f"<p>{x}</p>" for x in paragraphs)
    )
    for source, target in ((page, "docx:MS Word 2007 XML"), (tmp_path / "a.docx", "pdf")):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [
            soffice,
            profile,
            "--headless",
            "--convert-to",
            target,
            "--outdir",
            tmp_path,
            source,
        ]
        subprocess.run(command, check=True, capture_output=True)
    saved(tmp_path, "a.md", f"# {text}")
    workbook(tmp_path / "a.xlsx", One=[["text"], [text]])

    def relations(content):
        return [
            (x.arg1.text, x.arg2.text, x.sense, x.confidence)
            for x in parser(content, non_explicit=True)
        ]

    for suffix in ("html", "md", "docx", "pdf", "xlsx"):
        assert relations(text_of(tmp_path / f"a.{suffix}", text_field="text")) == relations(text), (
            suffix
        )


def test_files_that_cannot_be_read_get_one_line(refused, tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 10_000)
    remedies = {
        write_pdf(tmp_path / "scan.pdf", [[]]): "OCR",
        saved(tmp_path, "cut.pdf", "%PDF-1.4"): "damaged",
        saved(tmp_path, "old.doc", b"\xd0\xcf\x11\xe0" + bytes(99)): "save it as .docx",
        saved(tmp_path, "locked.docx", b"\xd0\xcf\x11\xe0" + bytes(99)): "password",
        write_docx(tmp_path / "huge.docx", " " * 20_000): "unpacks to over the limit",
        write_docx(tmp_path / "torn.docx", "<w:p>"): "damaged",
        saved(tmp_path, "deep.html", "<div>" * 30_000): "tags are open",
    }
    for path, remedy in remedies.items():
        line = refused("segment", path, "--model", "clac")
        assert path.name in line and remedy in line


def test_workers_extract(cli, tmp_path):
    write_docx(tmp_path / "a.docx", f"<w:p>{run('We left because it rained.')}</w:p>")
    saved(tmp_path, "~$a.docx", bytes(9))
    result = cli("segment", tmp_path, "--jobs", 2)
    assert result.status == 0 and "Arg2  it rained" in result.out


def texts(path, **options):
    return [each.document.text for each in crfdisc.read(path, **{"text_field": "text"} | options)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv", 'id\ttext\n1\t"Loud, but fine.\n2\tIt is 5"\n', ['"Loud, but fine.', 'It is 5"']),
        ("a.tsv", 'id\ttext\n1\t"Go," I said\n2\tOk\n', ['"Go," I said', "Ok"]),
        ("a.tsv", 'id\ttext\n1\t"""Go,"" I said\nto him"\n', ['"Go," I said\nto him']),
        ("a.csv", 'id,text\n1,"Fine" was the word\n2,Ok\n', ['"Fine" was the word', "Ok"]),
        ("a.csv", "Text,,\nid,stars,text\n1,5,Ok\n", ["Ok"]),
        ("a.csv", "Text\nid;text\n1;Ok\n", ["Ok"]),
        ("a.csv", '"order\nnumber",text\n1,Ok\n', ["Ok"]),
        ("a.csv", "Text,text\nNo,Ok\n", ["Ok"]),
        ("a.txt", "id\ttext\n1\tOne\n2\tTwo\n", ["One", "Two"]),
        (
            "a.txt",
            "Text\nPlain prose, in a mixed folder.",
            ["Text\nPlain prose, in a mixed folder."],
        ),
        ("a.ndjson", '{"text": "Ok", "Text": "No"}\n', ["Ok"]),
        ("a.json", '[\n {"text": "One"},\n {"text": "Two"}\n]', ["One", "Two"]),
        ("a.json", '{"data": [{"text": "One"}]}', ["One"]),
        ("a.json", '{"text": "One"}\n{"text": "Two"}', ["One", "Two"]),
    ],
)
def test_tables_keep_every_row(tmp_path, name, content, expected):
    assert texts(saved(tmp_path, name, content)) == expected


def test_a_broken_row_costs_only_itself(cli, tmp_path):
    rows = 'id,text\n1,"Open\n2,We left as it rained.\n3,"I ran, but I fell."\n'
    result = cli(
        "segment",
        saved(tmp_path, "a.csv", rows),
        "--text-field",
        "text",
        "--id-field",
        "id",
        "--format",
        "jsonl",
    )
    assert [json.loads(line)["DocID"] for line in result.out.splitlines()] == ["2", "3"]
    assert result.status == 1 and "a.csv:2:" in result.err


def test_a_workbook_needs_its_sheet_only_if_several_fit(tmp_path):
    rows = [["Survey"], [], ["id", "text"], [7, "One"], [8.0, None]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Hello"]], May=rows)
    assert [x.document.id for x in crfdisc.read(path, text_field="text", id_field="ID")] == [
        "7",
        "8",
    ]
    workbook(path, May=rows, June=[["text"], ["Two"]])
    assert texts(path, sheet="june") == ["Two"]
    with pytest.raises(crfdisc.InputError, match="May, June all fit; choose one with --sheet"):
        texts(path)


def test_a_stray_byte_is_placed(refused, tmp_path):
    path = saved(tmp_path, "a.txt", "It\u2019s\nwe\u2019ve ".encode() + b"\x92")
    assert "a.txt:2: byte 15 (0x92)" in (line := refused("segment", path)) and "--encoding" in line
    assert text_of(path, encoding="utf-8") == "It\u2019s\nwe\u2019ve \ufffd"


@pytest.mark.parametrize("order", ["le", "be"])
def test_utf_16_needs_no_bom_when_it_is_named(tmp_path, order):
    path = saved(tmp_path, "a.txt", "We left.".encode(f"utf-16-{order}"))
    assert text_of(path, encoding="utf-16") == "We left."


def test_public_files_give_text_or_a_cause(corpora):
    folder = corpora.parent / "cases" / "documents"
    if not folder.is_dir():
        pytest.skip("the public documents are not beside the corpora")
    columns = text_of(folder / "pdf" / "multicolumn.pdf")
    assert "Abstract\n\nThis is a sample" in columns and "Donec nonummy pellentesque" in columns
    assert "Jump to" not in text_of(folder / "html" / "wikipedia.html")
    with pytest.raises(crfdisc.InputError, match="locked by a password"):
        text_of(folder / "pdf" / "libreoffice-writer-password.pdf")
