"""The output formats: what each writes for a document, and how those parts become a whole."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import UsageError
from crfdisc.formats import saved_run
from crfdisc.formats.corpora import jsonl, pipes
from crfdisc.formats.files import BOM, write_files
from crfdisc.formats.writers import disrpt, html, review, tables, text
from crfdisc.formats.writers.workbook import write_workbook

Format = Literal[
    "text", "jsonl", "conll", "csv", "tsv", "xlsx", "sqlite", "html", "pipe", "disrpt",
    "concordance", "review",
]  # fmt: skip
View = Literal["relations", "wide", "summary", "concordance", "review"]

_SUFFIXES: dict[str, Format] = {
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv",
    ".xlsx": "xlsx", ".sqlite": "sqlite", ".sqlite3": "sqlite", ".db": "sqlite", ".html": "html",
    ".htm": "html", ".conllu": "disrpt", ".tok": "disrpt",
}  # fmt: skip
FOREIGN_SUFFIXES = frozenset(
    """.7z .arrow .avro .bz2 .doc .docx .dta .duckdb .epub .feather .gz .h5 .hdf5 .jpeg .jpg .mat
    .npy .npz .numbers .ods .odt .orc .pages .parquet .pdf .pickle .pkl .png .pptx .rdata .rds
    .rtf .sav .spacy .sql .svg .tar .tex .tgz .toml .xls .xlsb .xlsm .xml .xz .yaml .yml .zip
    .zst""".split()
)
_TABLES, _BINARY = ("csv", "tsv", "xlsx"), ("xlsx", "sqlite")
_VIEWS: Mapping[View, tuple[Sequence[str], Callable[[Annotation], Iterable[Any]]]] = {
    "relations": (tables.RELATION_COLUMNS, tables.relation_rows),
    "wide": (tables.WIDE_COLUMNS, tables.wide_rows),
    "summary": (tables.SUMMARY_COLUMNS, tables.summary_rows),
    "concordance": (tables.CONCORDANCE_COLUMNS, tables.concordance_rows),
    "review": (review.COLUMNS, review.review_rows),
}

Parts = Callable[[], Iterable[str]]
"""Gives each document's part, as often as it is called."""


@dataclass(frozen=True)
class Writer:
    """`about` holds the model and options, which a saved run records."""

    format: Format = "text"
    view: View = "relations"
    to_file: bool = False
    colour: bool = False
    about: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def choose(
        cls,
        format: Format | None,
        output: Path | None,
        *,
        summary: bool = False,
        wide: bool = False,
    ) -> Writer:
        """Follow `--format`, or else the output's extension."""
        suffix = output.suffix.lower() if output else ""
        named = _SUFFIXES.get(suffix)
        view: View = "summary" if summary else "wide" if wide else "relations"
        if summary + wide + (format in ("concordance", "review")) > 1:
            raise UsageError(
                "--summary, --wide, concordance and review are different tables; choose one"
            )
        if format == "concordance" or format == "review":
            view, format = (
                format,
                named if named in _TABLES else "csv" if format == "review" else "text",
            )
        format = format or named or ("tsv" if summary or wide else "text")
        if suffix in FOREIGN_SUFFIXES or (named in _BINARY and named != format):
            raise UsageError(
                f"{output}: cannot write {format if named else 'relations'} as a {suffix} file; "
                "end the name in .csv, .xlsx, .sqlite, .jsonl, .html or .txt"
            )
        if (summary or wide) and format not in _TABLES:
            raise UsageError(f"--{view} writes a table; use --format csv or tsv, or an .xlsx file")
        if format in _BINARY and not output:
            raise UsageError(f"--format {format} writes a file; name it with -o")
        return cls(format, view, to_file=output is not None)

    @property
    def writes_folder(self) -> bool:
        return self.format == "pipe" and self.to_file

    def render(self, found: Annotation, source_lines: str | None = None) -> str:
        """Write one document's part: its text, or its data as JSON."""
        match self.format:
            case "csv" | "tsv" | "xlsx":
                return json.dumps(list(_VIEWS[self.view][1](found)))
            case "sqlite":
                return json.dumps(saved_run.pack(found))
            case "pipe":
                return json.dumps(pipes.files(found)) if self.to_file else pipes.render(found)
            case "disrpt":
                return disrpt.render(found, source_lines)
            case "jsonl":
                return jsonl.render(found)
            case "conll":
                return jsonl.render_strict(found)
            case "html":
                return html.render(found)
        if self.view == "concordance":
            return tables.concordance_lines(found)
        return text.render(found, colour=self.colour)

    def stream(self, parts: Parts) -> Iterator[str]:
        """Yield a text format piece by piece. Only the wide table asks for the parts twice."""
        if self.format in _TABLES:
            columns, rows = self._table(parts)
            delimiter = "," if self.format == "csv" else "\t"
            # Excel needs the BOM to read UTF-8, but programs down a pipe would trip on it.
            yield (BOM if self.to_file else "") + tables.write([columns], delimiter)
            yield from (tables.write(own, delimiter) for own in rows)
        else:
            yield html.header() if self.format == "html" else ""
            yield from parts()
            yield html.footer() if self.format == "html" else ""

    def save(self, parts: Parts, path: Path) -> None:
        if self.writes_folder:
            path.mkdir()
            for part in parts():
                write_files(path, json.loads(part))
        elif self.format == "sqlite":
            saved_run.write_run(path, self.about, map(json.loads, parts()))
        elif self.format == "xlsx":
            columns, rows = self._table(parts)
            choices = review.choices(self.about["senses"]) if self.view == "review" else {}
            write_workbook(path, columns, (row for own in rows for row in own), choices)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(self.stream(parts))

    def _table(self, parts: Parts) -> tuple[Sequence[str], Iterator[list[tables.Cells]]]:
        """Return the columns, and each document's rows."""
        columns = _VIEWS[self.view][0]
        if self.view != "wide":
            return columns, map(json.loads, parts())
        own = (name for part in parts() for row in json.loads(part)[:1] for name in row)
        columns = list(dict.fromkeys(columns) | dict.fromkeys(own))
        return columns, ([list(map(row.get, columns)) for row in json.loads(x)] for x in parts())
