"""Listing the documents in a run's inputs."""

import hashlib
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from crfdisc.batch.sources import STDIN, Source, sources_in
from crfdisc.core.brackets import check_text_length, read_brackets
from crfdisc.core.document import Document, document_of
from crfdisc.core.errors import InputError
from crfdisc.formats.corpora import conll, gum, pipes
from crfdisc.formats.corpora.gold import Skipped
from crfdisc.formats.corpora.raw import read_raw
from crfdisc.formats.documents import conllu, rows
from crfdisc.formats.files import MAX_FILE_BYTES, decode, read_bytes, read_stream
from crfdisc.formats.saved_run import SavedRun
from crfdisc.formats.shapes import (
    CORPUS_SHAPES,
    DOCUMENT_LIMITS,
    Shape,
    document_text,
    shape_of,
    table_rows,
)
from crfdisc.syntax.sentences import split_text

logger = logging.getLogger(__name__)


class Input(NamedTuple):
    """A document that has not been read yet.

    `lines` is its CoNLL-U source, `columns` its place and the rest of its table row, and `file`
    the path whose bytes `read` will fetch. `stamp` changes when the input does.
    """

    id: str
    origin: str
    read: Callable[..., Document]
    lines: str | None = None
    columns: Mapping[str, str] = {}
    file: Path | None = None
    stamp: str = ""

    def preloaded(self) -> "Input":
        """Read now, for a worker that cannot see this machine's files. It still extracts."""
        try:
            if self.file:
                return self._replace(read=partial(self.read, content=read_bytes(self.file)))
            document = self.read()
        except InputError as error:
            return self._replace(read=partial(_raise, error))
        return self._replace(read=partial(Document, document.id, document.text, document.sentences))


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Lists documents without their gold relations. `ignore` keeps a run's output out of a walk."""

    shape: Shape | None = None
    encoding: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    sheet: str | None = None
    split: str | None = None
    ignore: frozenset[Path] = frozenset()

    def inputs(self, paths: Iterable[Path]) -> Iterator[Input]:
        """Yield inputs in a stable order. A faulty one raises when it is read, and not before."""
        origins: dict[str, str] = {}
        for source in self._sources(list(paths)):
            for found in (
                [_faulty(source)] if isinstance(source, InputError) else self._guarded(source)
            ):
                if found.id in origins:
                    clash = f"has the ID '{found.id}', like {origins[found.id]}; rename one"
                    yield _faulty(InputError(f"{found.origin}: {clash}"))
                    continue
                if found.id:
                    origins[found.id] = found.origin
                yield found

    def _sources(self, paths: list[Path]) -> Iterator[Source | InputError]:
        ignored = tuple(str(path) for path in self.ignore)
        for source in sources_in(
            paths, lambda path: (self.shape or shape_of(path)) in CORPUS_SHAPES
        ):
            real = "" if isinstance(source, InputError) else os.path.realpath(source.path)
            if not any(real == path or real.startswith(path + os.sep) for path in ignored):
                yield source

    def _guarded(self, source: Source) -> Iterator[Input]:
        path = source.path
        place = {} if path == STDIN else {"path": str(path), "folder": source.folder}
        try:
            for found in self._expand(path, source.name):
                stamp = found.stamp or _stamp(path)
                yield found._replace(columns={**place, **found.columns}, stamp=stamp)
        except InputError as error:
            yield _faulty(error)
        except OSError as error:
            yield _faulty(
                InputError(f"{path}: {error.strerror}; check the path and its permissions")
            )

    def _expand(self, path: Path, name: str) -> Iterator[Input]:
        shape = self.shape or shape_of(path)
        source = "standard input" if path == STDIN else str(path)
        if shape in CORPUS_SHAPES:
            yield from self._corpus(path, shape)
        elif path.suffix.lower() == ".rels" and not self.shape:
            raise InputError(f"{source}: DISRPT's pairs of units; give it to crfdisc label")
        elif shape == "run":
            for saved in SavedRun(path):
                own = saved.document.id
                yield Input(
                    own, source, partial(Document, own, saved.document.text), columns=saved.columns
                )
        elif shape in ("conllu", "tok"):
            text = decode(_bytes(path, source), source, self.encoding)
            blocks = list(conllu.split_documents(text, source))
            for number, block in enumerate(blocks, 1):
                own = name if len(blocks) == 1 else block.id or f"{name}-{number}"
                yield Input(
                    own,
                    source,
                    partial(_of_block, own, block, source, shape),
                    block.lines,
                    stamp=_digest(block.lines),
                )
        elif shape == "text" and self.text_field and not self.shape:
            data = _bytes(path, source)
            try:
                yield from self._rows(shape, data, name, source)
            except rows.NoHeader:
                logger.warning(
                    "%s: has no column '%s', so it is read whole", source, self.text_field
                )
                yield self._whole(shape, data, name, source)
        elif shape and shape in DOCUMENT_LIMITS:
            # Another process could not open standard input or a pipe.
            content = path if path.is_file() else _bytes(path, source, DOCUMENT_LIMITS[shape])
            yield self._whole(shape, content, name, source)
        elif shape:
            yield from self._rows(shape, _bytes(path, source), name, source)

    def _whole(self, shape: Shape, content: Path | bytes, name: str, source: str) -> Input:
        read = partial(_of_file, name, source, shape, self.encoding, content=content)
        if isinstance(content, Path):
            return Input(name, source, read, file=content)
        return Input(name, source, read, stamp=hashlib.sha256(content).hexdigest())

    def _rows(self, shape: Shape, data: bytes, name: str, source: str) -> Iterator[Input]:
        if not self.text_field:
            raise InputError(
                f"{source}: holds a document in each row; name their column with --text-field"
            )
        wanted = [self.text_field, *filter(None, [self.id_field])]
        found = table_rows(shape, data, source, wanted, self.encoding, self.sheet)
        for number, row in enumerate(found, 1):
            try:
                if isinstance(row, InputError):
                    raise row
                place, own, text, columns = rows.text_row(row, self.text_field, self.id_field)
            except InputError as error:
                yield _faulty(error)
            else:
                own = own or f"{name}-{number}"
                yield Input(
                    own,
                    place,
                    partial(Document, own, text),
                    columns=columns,
                    stamp=_digest(text, columns),
                )

    def _corpus(self, folder: Path, shape: Shape | None) -> Iterator[Input]:
        if shape == "conll":
            for name, parsed in conll.read_parses(folder).items():
                yield Input(
                    name,
                    str(folder),
                    partial(conll.read_document, folder, name, parsed),
                    stamp=_digest(parsed),
                )
        elif shape == "gum":
            files = gum.list_documents(folder, self.split, skipped := Skipped())
            skipped.warn(folder)
            for dep, const in files:
                yield Input(
                    dep.stem,
                    str(dep),
                    partial(gum.read_document, dep, const),
                    columns={"genre": gum.genre_of(dep.stem)},
                    stamp=_stamp(dep, const),
                )
        else:
            for name, raw in pipes.raw_files(folder).items():
                if pipes.in_split(name, self.split):
                    yield Input(name, str(raw), partial(_of_raw, name, raw), stamp=_stamp(raw))


def _stamp(*paths: Path) -> str:
    """Tell an edited file without reading it."""
    found = (path.stat() for path in paths if path.exists())
    return " ".join(f"{each.st_size} {each.st_mtime_ns}" for each in found)


def _digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]


def _of_raw(name: str, raw: Path) -> Document:
    return Document(name, read_raw(raw))


def _bytes(path: Path, source: str, limit: int = MAX_FILE_BYTES) -> bytes:
    return (
        read_stream(sys.stdin.buffer, source, limit) if path == STDIN else read_bytes(path, limit)
    )


def _of_file(
    name: str, source: str, shape: Shape, encoding: str | None, *, content: Path | bytes
) -> Document:
    data = read_bytes(content, DOCUMENT_LIMITS[shape]) if isinstance(content, Path) else content
    text = document_text(shape, data, source, encoding)
    return _of_trees(name, text, source) if shape == "trees" else Document(name, text)


def _of_trees(name: str, text: str, source: str) -> Document:
    check_text_length(text, source)
    parses = list(read_brackets(text, source))
    if text.strip() and not parses:
        raise InputError(f"{source}: no bracketed trees; for plain text use --from text")
    Skipped("failed parses" for parse in parses if not parse.words).warn(source)
    return document_of(parses, name)


def _of_block(name: str, block: conllu.Block, source: str, shape: Shape) -> Document:
    conllu.check_limits(block, source, has_sentences=shape == "conllu")
    builder, _ = conllu.read_words(block, source)
    if shape == "conllu":
        return Document(name, builder.text, tuple(builder.sentences))
    tokens = [token for sentence in builder.sentences for token in sentence.tokens]
    return split_text(Document(name, builder.text), tokens)


def _faulty(error: InputError) -> Input:
    return Input("", "", partial(_raise, error))


def _raise(error: InputError) -> NoReturn:
    raise error
