"""The output formats of `segment`: what each writes before, for and after the documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crfdisc.core.annotation import Annotation
from crfdisc.formats.corpora import jsonl, pipes
from crfdisc.formats.files import BOM
from crfdisc.formats.writers import disrpt, html, tables, text

Format = Literal["text", "jsonl", "conll", "csv", "tsv", "html", "pipe", "disrpt"]
Rendered = str | Mapping[str, str]
"""One document's part of the output file, or its files in the output folder."""

_SUFFIXES: dict[str, Format] = {
    ".jsonl": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv", ".html": "html",
    ".htm": "html", ".conllu": "disrpt", ".tok": "disrpt",
}  # fmt: skip


def format_of(path: Path | None) -> Format | None:
    return _SUFFIXES.get(path.suffix.lower()) if path else None


@dataclass(frozen=True)
class Writer:
    format: Format = "text"
    summary: bool = False
    to_file: bool = False
    colour: bool = False

    @property
    def writes_folder(self) -> bool:
        return self.format == "pipe" and self.to_file

    @property
    def _delimiter(self) -> str:
        return "," if self.format == "csv" else "\t"

    def header(self) -> str:
        if self.format in ("csv", "tsv"):
            columns = tables.SUMMARY_COLUMNS if self.summary else tables.RELATION_COLUMNS
            # Excel needs the BOM to read UTF-8, but programs down a pipe would trip on it.
            return (BOM if self.to_file else "") + tables.write([columns], self._delimiter)
        return html.header() if self.format == "html" else ""

    def footer(self) -> str:
        return html.footer() if self.format == "html" else ""

    def render(self, found: Annotation, source_lines: str | None = None) -> Rendered:
        match self.format:
            case "csv" | "tsv":
                rows = tables.summary_rows if self.summary else tables.relation_rows
                return tables.write(rows(found), self._delimiter)
            case "pipe":
                return pipes.files(found) if self.to_file else pipes.render(found)
            case "disrpt":
                return disrpt.render(found, source_lines)
            case "text":
                return text.render(found, colour=self.colour)
            case "jsonl":
                return jsonl.render(found)
            case "conll":
                return jsonl.render_strict(found)
            case "html":
                return html.render(found)
