"""Recognising an input by its shape, which says what reads it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from crfdisc.core.limits import MAX_CHARACTERS
from crfdisc.formats.corpora import conll, gum, pipes
from crfdisc.formats.documents import office, rows
from crfdisc.formats.files import MAX_FILE_BYTES, decode

Shape = Literal[
    "text", "html", "markdown", "docx", "pdf", "csv", "tsv", "xlsx", "json", "jsonl",
    "trees", "conllu", "tok", "run", "conll", "gum", "pipe",
]  # fmt: skip

_SUFFIXES: Mapping[Shape, str] = {
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown",
    "docx": ".docx",
    "pdf": ".pdf",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx .xlsm",
    "json": ".json",
    "jsonl": ".jsonl .ndjson",
    "trees": ".ptb .mrg .tree",
    "conllu": ".conllu",
    "tok": ".tok",
    "run": ".sqlite .sqlite3 .db",
}
_FOLDERS: Mapping[Shape, Callable[[Path], bool]] = {
    "conll": conll.is_conll,
    "gum": gum.is_gum,
    "pipe": pipes.is_pipes,
}
CORPUS_SHAPES = tuple(_FOLDERS)
DOCUMENT_LIMITS: Mapping[Shape, int] = {
    "text": 4 * MAX_CHARACTERS,
    "markdown": 4 * MAX_CHARACTERS,
    "html": 10 * MAX_CHARACTERS,
    "trees": 30 * MAX_CHARACTERS,
    "docx": MAX_FILE_BYTES,
    "pdf": MAX_FILE_BYTES,
}
"""The shapes whose file is one document, with the most bytes that it may have."""


def shape_of(path: Path) -> Shape | None:
    """Return None for a folder that is no corpus."""
    if path.is_dir():
        return next((shape for shape, fits in _FOLDERS.items() if fits(path)), None)
    suffix = path.suffix.lower()
    return next((shape for shape, known in _SUFFIXES.items() if suffix in known.split()), "text")


def document_text(shape: Shape, data: bytes, source: str, encoding: str | None) -> str:
    """Extract a file's prose. Each reader's library loads only when its shape comes."""
    match shape:
        case "pdf":
            from crfdisc.formats.documents.pdf import pdf_text

            return pdf_text(data, source)
        case "html":
            from crfdisc.formats.documents.web import page_text

            return page_text(decode(data, source, encoding), source)
        case "markdown":
            from crfdisc.formats.documents.markdown import markdown_text

            return markdown_text(decode(data, source, encoding), source)
        case "docx":
            return office.word_text(data, source)
    return decode(data, source, encoding)


def table_rows(
    shape: Shape,
    data: bytes,
    source: str,
    wanted: Sequence[str],
    encoding: str | None = None,
    sheet: str | None = None,
) -> rows.Rows:
    """Read the rows below the header that names the `wanted` columns."""
    if shape == "xlsx":
        return rows.sheet_rows(data, source, wanted, sheet)
    text = decode(data, source, encoding)
    match shape:
        case "json":
            return rows.json_rows(text, source)
        case "jsonl":
            return rows.json_line_rows(text, source)
        case "text":  # as Excel saves tab-separated text; one column would be any titled prose
            return rows.delimited_rows(text, source, wanted, tabs=True, least_columns=2)
    return rows.delimited_rows(text, source, wanted, tabs=shape == "tsv")
