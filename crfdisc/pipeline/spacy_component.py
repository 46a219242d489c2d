"""The spaCy component: `nlp.add_pipe("crfdisc")` puts relations in `doc._.relations`."""

from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from crfdisc.core.annotation import Record
from crfdisc.pipeline.parser import load

_STORE = "crfdisc"


class SpacyRelation(NamedTuple):
    """A relation whose parts are tuples of spaCy spans, one for each unbroken piece."""

    type: str
    connective: tuple[Span, ...]
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    sense: str
    confidence: float


def _relations(doc: Doc) -> list[SpacyRelation]:
    def spans(offsets: list[list[int]]) -> tuple[Span, ...]:
        found = (doc.char_span(start, end, alignment_mode="expand") for start, end in offsets)
        return tuple(span for span in found if span is not None)

    return [
        SpacyRelation(kind, spans(connective), spans(arg1), spans(arg2), sense, confidence)
        for kind, sense, confidence, connective, arg1, arg2 in doc.user_data.get(_STORE, ())
    ]


class Component:
    """Stores plain offsets on the Doc, so that it serialises, and makes spans on demand."""

    def __init__(self, model: str, options: dict[str, Any]) -> None:
        self._parser = load(model)
        self._options = options

    def __call__(self, doc: Doc) -> Doc:
        records = map(Record.of, self._parser(doc.text, **self._options))
        doc.user_data[_STORE] = [
            (str(r.type), r.senses[0], r.confidence, *(extent.char_spans for extent in r.extents))
            for r in records
        ]
        return doc


@Language.factory(
    "crfdisc",
    default_config={
        "model": "default",
        "non_explicit": False,
        "minimal": False,
        "min_confidence": 0.0,
    },
)
def make_component(
    nlp: Language, name: str, model: str, non_explicit: bool, minimal: bool, min_confidence: float
) -> Component:
    options = {"non_explicit": non_explicit, "minimal": minimal, "min_confidence": min_confidence}
    return Component(model, options)


if not Doc.has_extension("relations"):
    Doc.set_extension("relations", getter=_relations)
