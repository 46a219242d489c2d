"""Relations on a spaCy Doc, stored so that spaCy's own calls carry them along.

A span group survives `DocBin`, `Doc.from_docs` and `to_json`, but not `Span.as_doc`, which
shifts token extensions instead. So each relation is stored both ways, as the same marks: one
that names it, and then one for each piece of its spans.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from crfdisc.core import relation as core
from crfdisc.core.roles import role_names

KEY = "crfdisc"

Pieces = tuple[Span, ...]
_Mark = tuple[int, int, str, str]  # offsets, label, and the relation's confidences
_PARTS = ("connective", "arg1", "arg2")
_ATTRIBUTIONS = ("attribution", "arg1_attribution", "arg2_attribution")


class SpacyAttribution(NamedTuple):
    source: Pieces
    cue: Pieces
    denied: bool


class _Six(NamedTuple):
    type: str
    connective: Pieces
    arg1: Pieces
    arg2: Pieces
    sense: str
    confidence: float


class SpacyRelation(dict[str, Any]):
    """A relation whose parts are tuples of spaCy spans, one for each unbroken piece.

    It unpacks as (type, connective, arg1, arg2, sense, confidence). It is a dict of plain
    offsets underneath, which is what lets `Doc.to_json` write it.
    """

    def __init__(
        self, name: str, confidences: Sequence[float], parts: Mapping[str, Pieces]
    ) -> None:
        kind, _, sense = name.partition(":")
        connective, arg1, arg2 = (parts.get(part, ()) for part in _PARTS)
        self._six = _Six(kind, connective, arg1, arg2, sense, confidences[0])
        self.sense_confidence = next(iter(confidences[1:]), None)
        self.attribution, self.arg1_attribution, self.arg2_attribution = (
            _attribution(parts, scope) for scope in _ATTRIBUTIONS
        )
        head = " ".join(span.text.lower() for span in connective)
        self.roles = dict(zip(role_names(sense, head), (arg1, arg2), strict=False))
        offsets = {
            part: [[x.start_char, x.end_char] for x in spans] for part, spans in parts.items()
        }
        super().__init__(
            offsets,
            type=kind,
            sense=sense,
            confidence=confidences[0],
            sense_confidence=self.sense_confidence,
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_six":
            raise AttributeError(name)
        return getattr(self._six, name)

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self._six[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._six)

    def __len__(self) -> int:
        return len(self._six)

    def __eq__(self, other: object) -> bool:
        return self._six == other if isinstance(other, tuple) else super().__eq__(other)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self._six)

    def __repr__(self) -> str:
        return repr(self._six).replace("_Six", "SpacyRelation", 1)


def _attribution(parts: Mapping[str, Pieces], scope: str) -> SpacyAttribution | None:
    denial = parts.get(f"{scope} denial")
    cue = denial or parts.get(f"{scope} cue")
    return SpacyAttribution(parts.get(f"{scope} source", ()), cue, bool(denial)) if cue else None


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
    relations = []
    for name, *pieces in groups:
        parts: dict[str, Pieces] = {}
        for piece in pieces:
            parts[piece.label_] = (*parts.get(piece.label_, ()), doc[piece.start : piece.end])
        relations.append(SpacyRelation(name.label_, list(map(float, name.kb_id_.split())), parts))
    return relations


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
