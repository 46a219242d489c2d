"""Recognising inputs by their shape, and listing the documents in them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from crfdisc.core.brackets import read_brackets
from crfdisc.core.document import MAX_CHARACTERS, Document, document_of
from crfdisc.core.errors import InputError
from crfdisc.formats.corpora import conll, gum, pipes
from crfdisc.formats.corpora.gold import Skipped
from crfdisc.formats.corpora.raw import read_raw
from crfdisc.formats.documents import conllu, rows
from crfdisc.formats.files import MAX_FILE_BYTES, decode, read_text, walk
from crfdisc.formats.shapes import CORPUS_SHAPES, Shape, shape_of
from crfdisc.syntax.sentences import split_text

STDIN = Path("-")
_MAX_TEXT_BYTES = 4 * MAX_CHARACTERS


class Input(NamedTuple):
    """A document that has not been read yet. `lines` is its CoNLL-U source, if it has one."""

    id: str
    origin: str
    read: Callable[[], Document]
    lines: str | None = None

    def preloaded(self) -> "Input":
        """Read now, for a worker that cannot see this machine's files."""
        try:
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
    split: str | None = None
    ignore: frozenset[Path] = frozenset()

    def inputs(self, paths: Iterable[Path]) -> Iterator[Input]:
        """Yield inputs in a stable order. A faulty one raises when it is read, and not before."""
        origins: dict[str, str] = {}
        for path in paths:
            for found in self._guarded(path, "stdin" if path == STDIN else path.stem):
                if found.id in origins:
                    clash = f"has the ID '{found.id}', like {origins[found.id]}; rename one"
                    yield _faulty(InputError(f"{found.origin}: {clash}"))
                    continue
                if found.id:
                    origins[found.id] = found.origin
                yield found

    def _guarded(self, path: Path, name: str) -> Iterator[Input]:
        try:
            yield from self._expand(path, name)
        except InputError as error:
            yield _faulty(error)
        except OSError as error:
            yield _faulty(InputError(f"{path}: {error.strerror}; check its permissions"))

    def _expand(self, path: Path, name: str) -> Iterator[Input]:
        shape, source = (
            self.shape or shape_of(path),
            "standard input" if path == STDIN else str(path),
        )
        if shape in CORPUS_SHAPES:
            yield from self._corpus(path, shape)
        elif path.is_dir():
            for file in walk(path):
                if self.ignore.isdisjoint([file.resolve(), *file.resolve().parents]):
                    yield from self._guarded(
                        file, file.relative_to(path).with_suffix("").as_posix()
                    )
        elif shape == "text":
            yield Input(name, source, partial(Document, name, self._content(path, _MAX_TEXT_BYTES)))
        elif shape == "trees":
            yield Input(name, source, partial(_of_trees, name, self._content(path), source))
        elif shape in ("conllu", "tok"):
            blocks = list(conllu.split_documents(self._content(path), source))
            for number, block in enumerate(blocks, 1):
                own = name if len(blocks) == 1 else block.id or f"{name}-{number}"
                yield Input(own, source, partial(_of_block, own, block, source, shape), block.lines)
        else:
            yield from self._rows(
                path, name, source, rows.jsonl_rows if shape == "jsonl" else rows.csv_rows
            )

    def _content(self, path: Path, limit: int = MAX_FILE_BYTES) -> str:
        if path != STDIN:
            return read_text(path, self.encoding, limit)
        data = sys.stdin.buffer.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"standard input: over the limit of {limit:,} bytes; split it")
        return decode(data, "standard input", self.encoding)

    def _rows(
        self,
        path: Path,
        name: str,
        source: str,
        read: Callable[..., Iterator[rows.TextRow | InputError]],
    ) -> Iterator[Input]:
        if not self.text_field:
            raise InputError(
                f"{source}: holds a document in each row; name their column with --text-field"
            )
        for number, row in enumerate(
            read(self._content(path), source, self.text_field, self.id_field), 1
        ):
            if isinstance(row, InputError):
                yield _faulty(row)
            else:
                own = row.id or f"{name}-{number}"
                yield Input(own, f"{source}:{row.line}", partial(Document, own, row.text))

    def _corpus(self, folder: Path, shape: Shape | None) -> Iterator[Input]:
        if shape == "conll":
            for name, parsed in conll.read_parses(folder).items():
                yield Input(name, str(folder), partial(conll.read_document, folder, name, parsed))
        elif shape == "gum":
            files = gum.list_documents(folder, self.split, skipped := Skipped())
            skipped.warn(folder)
            for dep, const in files:
                yield Input(dep.stem, str(dep), partial(gum.read_document, dep, const))
        else:
            for name, raw in pipes.raw_files(folder).items():
                if pipes.in_split(name, self.split):
                    yield Input(name, str(raw), partial(Document, name, read_raw(raw)))


def _of_trees(name: str, text: str, source: str) -> Document:
    parses = list(read_brackets(text, source))
    if text.strip() and not parses:
        raise InputError(f"{source}: no bracketed trees; for plain text use --from text")
    Skipped("failed parses" for parse in parses if not parse.words).warn(source)
    return document_of(parses, name)


def _of_block(name: str, block: conllu.Block, source: str, shape: Shape) -> Document:
    builder, _ = conllu.read_words(block, source)
    if shape == "conllu":
        return Document(name, builder.text, tuple(builder.sentences))
    tokens = [token for sentence in builder.sentences for token in sentence.tokens]
    return split_text(Document(name, builder.text), tokens)


def _faulty(error: InputError) -> Input:
    return Input("", "", partial(_raise, error))


def _raise(error: InputError) -> NoReturn:
    raise error
