"""Relations on a spaCy Doc, stored so that spaCy's own calls carry them along.

A span group survives `DocBin`, `Doc.from_docs` and `to_json`, but not `Span.as_doc`, which
shifts token extensions instead. So each relation is stored both ways, as the same marks: one
that names it, and then one for each piece of its spans.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from crfdisc.core import relation as core
from crfdisc.core.roles import role_names

KEY = "crfdisc"

_Mark = tuple[int, int, str, str]  # offsets, label, and the relation's confidences
_PARTS = ("connective", "arg1", "arg2")
_ATTRIBUTIONS = ("attribution", "arg1_attribution", "arg2_attribution")


def _as_a_tuple(method: str) -> Any:
    return lambda pieces, *others: getattr(pieces.spans, method)(*others)


class Pieces(str):
    """Spans, one for each unbroken piece, which behave as a tuple of them.

    Underneath it is their text, since `Doc.to_json` can write a string but no span.
    """

    spans: tuple[Span, ...]

    def __new__(cls, spans: Sequence[Span] = ()) -> "Pieces":
        pieces = super().__new__(cls, " ".join(span.text for span in spans))
        pieces.spans = tuple(spans)
        return pieces

    __iter__, __getitem__, __len__, __contains__, __hash__, __repr__, __str__ = map(
        _as_a_tuple,
        ("__iter__", "__getitem__", "__len__", "__contains__", "__hash__", "__repr__", "__str__"),
    )

    def __eq__(self, other: object) -> bool:
        return self.spans == other

    def __ne__(self, other: object) -> bool:
        return self.spans != other

    def __add__(self, other: Any) -> Any:
        return (*self.spans, *other)

    def __radd__(self, other: Any) -> Any:
        return (*other, *self.spans)


class SpacyAttribution(NamedTuple):
    source: Pieces
    cue: Pieces
    denied: bool


class _Unpacked(NamedTuple):
    type: str
    connective: Pieces
    arg1: Pieces
    arg2: Pieces
    sense: str
    confidence: float


class SpacyRelation(_Unpacked):
    """A relation over spaCy spans. It unpacks as six items, so the rest are only attributes."""

    sense_confidence: float | None = None
    attribution: SpacyAttribution | None = None
    arg1_attribution: SpacyAttribution | None = None
    arg2_attribution: SpacyAttribution | None = None

    @property
    def roles(self) -> dict[str, Pieces]:
        names = role_names(self.sense, self.connective.lower())
        return dict(zip(names, (self.arg1, self.arg2), strict=False))


def _relation(name: Span, pieces: Sequence[Span]) -> SpacyRelation:
    def part(label: str) -> Pieces:
        return Pieces([name.doc[x.start : x.end] for x in pieces if x.label_ == label])

    kind, _, sense = name.label_.partition(":")
    confidence, *of_sense = map(float, name.kb_id_.split())
    connective, arg1, arg2 = map(part, _PARTS)
    relation = SpacyRelation(kind, connective, arg1, arg2, sense, confidence)
    relation.sense_confidence = next(iter(of_sense), None)
    for scope in _ATTRIBUTIONS:
        denial = part(f"{scope} denial")
        if cue := denial or part(f"{scope} cue"):
            setattr(relation, scope, SpacyAttribution(part(f"{scope} source"), cue, bool(denial)))
    return relation


def _marks(relation: core.Relation) -> list[_Mark]:
    spans = {part: getattr(relation, part) for part in _PARTS}
    for scope in _ATTRIBUTIONS:
        if said := getattr(relation, scope):
            spans |= {
                f"{scope} source": said.source,
                f"{scope} {'denial' if said.denied else 'cue'}": said.cue,
            }
    pieces = [
        (a, b, label, "") for label, span in spans.items() if span for a, b in span.char_spans
    ]
    confidences = f"{relation.confidence} {relation.sense_confidence}"
    return [(*pieces[0][:2], f"{relation.type}:{relation.sense}", confidences), *pieces]


def _span(doc: Doc, mark: _Mark) -> Span | None:
    start, end, label, confidences = mark
    inside = start >= 0 and end <= doc[-1].idx + len(doc[-1])
    return (
        doc.char_span(start, end, label, confidences, alignment_mode="expand") if inside else None
    )


def store(doc: Doc, relations: Iterable[core.Relation]) -> None:
    spans, by_token = [], defaultdict[Any, list[Any]](list)
    for marks in map(_marks, relations):
        own = [span for mark in marks if (span := _span(doc, mark))]
        spans += own
        start = own[0].start_char
        by_token["._.", KEY, start, None].append(
            [(a - start, b - start, *rest) for a, b, *rest in marks]
        )
    for key in [key for key in doc.user_data if key == KEY or _is_ours(key)]:
        del doc.user_data[key]
    doc.user_data.update(by_token)
    doc.spans[KEY] = spans


def _is_ours(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", KEY)


def relations_of(doc: Doc) -> list[SpacyRelation]:
    """Leave out a relation whose connective or arguments a slice has cut."""
    groups: list[list[Span]] = []
    for span in doc.spans[KEY] if KEY in doc.spans else _from_user_data(doc):
        groups += [[]] if span.kb_id_ else []
        groups[-1].append(span)
    return [_relation(name, pieces) for name, *pieces in groups]


def _from_user_data(doc: Doc) -> Iterator[Span]:
    stored = [
        [(key[2] + a, key[2] + b, label, confidences) for a, b, label, confidences in marks]
        for key, relations in doc.user_data.items()
        if _is_ours(key)
        for marks in relations
    ]
    for kind, sense, confidence, *parts in doc.user_data.get(KEY, ()):  # as version 0.1 saved it
        pieces = [(a, b, x, "") for x, own in zip(_PARTS, parts, strict=True) for a, b in own]
        stored.append([(*pieces[0][:2], f"{kind}:{sense}", str(confidence)), *pieces])
    for marks in stored if len(doc) else ():
        spans = [_span(doc, mark) for mark in marks]
        if all(span or mark[2] not in _PARTS for span, mark in zip(spans, marks, strict=True)):
            yield from filter(None, spans)
