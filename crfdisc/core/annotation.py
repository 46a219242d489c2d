"""A document with its relations, and relations as files hold them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

from crfdisc.core.document import Document
from crfdisc.core.pickling import loads_older_pickles
from crfdisc.core.relation import Indices, Relation, RelationType, Span

Links = Mapping[int, tuple[int, str]]


class Unit(NamedTuple):
    """An RST unit, with the tokens of the unit that it depends on.

    An attribution also has the tokens that the corpus marks as its source and its cue.
    """

    indices: range
    label: str
    head: range = range(0)
    source: Indices = ()
    cue: Indices = ()


@loads_older_pickles
@dataclass(frozen=True)
class Annotation(Sequence[Relation]):
    """A document and a sequence of its relations.

    `columns` holds a file's path and folder, and the rest of a table's row. `unreviewed` holds
    the tokens at which nobody has said whether a relation starts.

    GUM also gives its RST `units`, the tokens of those that are `attributions`, and `links`,
    which maps a sentence's number to the sentence that it depends on and their rhetorical label.
    """

    document: Document
    relations: tuple[Relation, ...] = ()
    genre: str = field(default="", repr=False)
    attributions: frozenset[int] = field(default=frozenset(), repr=False)
    links: Links = field(default_factory=dict, repr=False, hash=False)
    units: tuple[Unit, ...] = field(default=(), repr=False)
    columns: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    unreviewed: frozenset[int] = field(default=frozenset(), repr=False)

    @overload
    def __getitem__(self, index: int) -> Relation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Relation]: ...
    def __getitem__(self, index: int | slice) -> Relation | Sequence[Relation]:
        return self.relations[index]

    def __len__(self) -> int:
        return len(self.relations)

    def explicit(self) -> Iterator[tuple[Indices, Relation]]:
        """Yield each explicit relation after its connective's tokens."""
        for relation in self.relations:
            if relation.type is RelationType.EXPLICIT and relation.connective:
                yield relation.connective.indices, relation


class Extent(NamedTuple):
    """A span apart from its document. A file may give tokens, characters or both."""

    indices: Indices = ()
    char_spans: tuple[tuple[int, int], ...] = ()
    text: str = ""

    @classmethod
    def of(cls, span: Span | None) -> Extent:
        return cls(span.indices, span.char_spans, span.text) if span else cls()


class Record(NamedTuple):
    """A relation apart from its document."""

    type: str
    connective: Extent
    arg1: Extent
    arg2: Extent
    senses: tuple[str, ...]
    confidence: float | None = None
    id: int | str | None = None

    @classmethod
    def of(cls, relation: Relation) -> Record:
        connective, arg1, arg2 = map(Extent.of, (relation.connective, relation.arg1, relation.arg2))
        return cls(relation.type, connective, arg1, arg2, relation.senses, relation.confidence)

    @property
    def anchor(self) -> Extent:
        """Where the relation is said to be: its connective, or else Arg2."""
        return (
            self.connective if self.connective.indices or self.connective.char_spans else self.arg2
        )

    @property
    def extents(self) -> tuple[Extent, Extent, Extent]:
        return self.connective, self.arg1, self.arg2
