"""A saved run: documents and their relations in an SQLite file. docs/runs.md has the schema.

A released schema never changes. A new one gets the next version, and a way to read the old.
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document, Sentence, Token
from crfdisc.core.errors import CrfdiscError, InputError
from crfdisc.core.relation import Attribution, Relation, RelationType, Span, runs, sentence_number

SCHEMA_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"CRFD")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, words INTEGER NOT NULL, path TEXT,
    folder TEXT, columns TEXT NOT NULL, text TEXT NOT NULL, sentences TEXT NOT NULL
);
CREATE TABLE relations (
    document INTEGER NOT NULL REFERENCES documents, number INTEGER NOT NULL,
    sentence INTEGER NOT NULL, type TEXT NOT NULL, head TEXT, sense TEXT NOT NULL,
    confidence REAL, sense_confidence REAL, connective TEXT, arg1 TEXT NOT NULL,
    arg2 TEXT NOT NULL, source TEXT, cue TEXT, denied INTEGER, spans TEXT NOT NULL,
    PRIMARY KEY (document, number)
);
"""
_ATTRIBUTIONS = ("attribution", "arg1_attribution", "arg2_attribution")

Packed = tuple[list[Any], list[list[Any]]]
"""A document's row and those of its relations, without the document's number."""


def pack(found: Annotation) -> Packed:
    document, columns = found.document, dict(found.columns)
    sentences = [
        {
            "tokens": [[token.start, token.end] for token in sentence.tokens],
            "opens_paragraph": sentence.opens_paragraph,
            "non_words": sorted(sentence.non_words),
        }
        for sentence in document.sentences
    ]
    place = columns.pop("path", None), columns.pop("folder", None)
    row = [
        document.id,
        sum(document.is_word),
        *place,
        _json(columns),
        document.text,
        _json(sentences),
    ]
    return row, [[number, *_relation_row(each)] for number, each in enumerate(found, 1)]


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _relation_row(relation: Relation) -> list[Any]:
    def ranges(span: Span | None) -> list[list[int]]:
        return [[run.start, run.stop] for run in runs(span.indices)] if span else []

    parts, said = (relation.connective, relation.arg1, relation.arg2), relation.attribution
    spans: dict[str, Any] = dict(
        zip(("connective", "arg1", "arg2"), map(ranges, parts), strict=True)
    )
    for name in _ATTRIBUTIONS:
        if each := getattr(relation, name):
            spans[name] = {
                "source": ranges(each.source),
                "cue": ranges(each.cue),
                "denied": each.denied,
            }
    return [
        sentence_number(relation),
        relation.type,
        relation.head,
        relation.sense,
        relation.confidence,
        relation.sense_confidence,
        *(span and span.text for span in (*parts, said and said.source, said and said.cue)),
        said and said.denied,
        _json(spans),
    ]


def write_run(path: Path, about: Mapping[str, Any], documents: Iterable[Packed]) -> None:
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_SCHEMA)
            database.executemany(
                "INSERT INTO run VALUES (?, ?)", zip(about, map(_json, about.values()), strict=True)
            )
            for number, (document, relations) in enumerate(documents, 1):
                for table, rows in (("documents", [document]), ("relations", relations)):
                    for row in rows:
                        values = [number, *map(_storable, row)]
                        database.execute(
                            f"INSERT INTO {table} VALUES (?{', ?' * len(row)})", values
                        )
    except sqlite3.OperationalError as error:
        raise CrfdiscError(f"{path}: {error}; free some space, and repeat with --resume") from error


def _storable(value: Any) -> Any:
    """SQLite's text cannot hold a lone surrogate, so such a string is stored as its bytes."""
    if isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
        return value.encode(errors="surrogatepass")
    return value


def _restored(value: Any) -> Any:
    return value.decode(errors="surrogatepass") if isinstance(value, bytes) else value


class Listing(NamedTuple):
    """A document without its text."""

    number: int
    id: str
    words: int
    columns: dict[str, str]


@dataclass(frozen=True)
class SavedRun:
    """Reads a run one document at a time, and never writes to it."""

    path: Path

    def _rows(self, query: str, *values: object) -> Iterator[list[Any]]:
        if not self.path.is_file():
            raise InputError(f"{self.path}: no such file; make it with segment -o {self.path.name}")
        try:
            with closing(
                sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)
            ) as db:
                [(kind, version)] = db.execute(
                    "SELECT * FROM pragma_application_id, pragma_user_version"
                )
                if kind != _APPLICATION_ID:
                    raise sqlite3.DatabaseError("another program's database")
                if version > SCHEMA_VERSION:
                    raise InputError(
                        f"{self.path}: schema {version} is unknown here; upgrade crfdisc"
                    )
                yield from (list(map(_restored, row)) for row in db.execute(query, values))
        except sqlite3.Error as error:
            raise InputError(
                f"{self.path}: not a saved run ({error}); make one with segment -o run.sqlite"
            ) from error

    def about(self) -> dict[str, Any]:
        """The model and the options that made the run."""
        return {key: json.loads(value) for key, value in self._rows("SELECT key, value FROM run")}

    def listings(self) -> Iterator[Listing]:
        query = "SELECT number, id, words, path, folder, columns FROM documents ORDER BY number"
        for number, name, words, path, folder, columns in self._rows(query):
            yield Listing(number, name, words, _columns(path, folder, columns))

    def counts(self, column: Literal["head", "sense", "type"]) -> Iterator[list[Any]]:
        """Yield each value of a column with a document's number and its count there, by value."""
        return self._rows(
            f"SELECT {column}, document, count(*) FROM relations WHERE {column} IS NOT NULL "
            "GROUP BY 1, 2 ORDER BY 1"
        )

    def __iter__(self) -> Iterator[Annotation]:
        documents = """SELECT number, id, path, folder, columns, text, sentences FROM documents
            ORDER BY number"""
        relations = self._rows(
            """SELECT document, type, sense, confidence, sense_confidence, spans FROM relations
            ORDER BY document, number"""
        )
        upcoming = next(relations, None)
        for number, name, path, folder, columns, text, sentences in self._rows(documents):
            try:
                document, own = _document(name, text, json.loads(sentences)), []
                while upcoming and upcoming[0] <= number:
                    own += [_relation(document, *upcoming[1:])] if upcoming[0] == number else []
                    upcoming = next(relations, None)
                yield Annotation(document, tuple(own), columns=_columns(path, folder, columns))
            except (KeyError, TypeError, ValueError) as error:
                raise InputError(
                    f"{self.path}: document {name} was altered ({error}); segment it again"
                ) from error


def _columns(path: str | None, folder: str | None, others: str) -> dict[str, str]:
    place = {key: x for key, x in (("path", path), ("folder", folder)) if x is not None}
    return {**place, **json.loads(others)}


def _document(name: str, text: str, stored: list[dict[str, Any]]) -> Document:
    sentences: list[Sentence] = []
    for each in stored:
        tokens = tuple(Token(text[start:end], start, end) for start, end in each["tokens"])
        start, non_words = sentences[-1].end if sentences else 0, frozenset(each["non_words"])
        sentences.append(Sentence(start, tokens, each["opens_paragraph"], non_words=non_words))
    return Document(name, text, tuple(sentences))


def _relation(
    document: Document, kind: str, sense: str, confidence: float, of_sense: float, stored: str
) -> Relation:
    def span(ranges: list[list[int]]) -> Span:
        return Span(document, tuple(index for start, end in ranges for index in range(start, end)))

    spans = json.loads(stored)
    attributions: dict[str, Any] = {
        name: Attribution(span(x["source"]) if x["source"] else None, span(x["cue"]), x["denied"])
        for name in _ATTRIBUTIONS
        if (x := spans.get(name))
    }
    return Relation(
        RelationType(kind),
        span(spans["connective"]) if spans["connective"] else None,
        span(spans["arg1"]),
        span(spans["arg2"]),
        (sense,),
        confidence,
        sense_confidence=of_sense,
        **attributions,
    )
