"""The spaCy component: `nlp.add_pipe("crfdisc")` puts relations in `doc._.relations`."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from crfdisc.model.folder import MANIFEST
from crfdisc.model.store import SHIPPED, Location, locate
from crfdisc.pipeline.parser import Parser, load
from crfdisc.pipeline.spacy_relations import relations_of, store


class Component:
    """The model opens on first use, so that a saved pipeline can first point it at its own copy."""

    def __init__(self, model: str, options: dict[str, Any]) -> None:
        self._model: Location = model
        self._options = options

    @cached_property
    def _parser(self) -> Parser:
        return load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        store(doc, self._parser(doc.text, **self._options))
        return doc

    def to_disk(self, path: Location, *, exclude: Iterable[str] = ()) -> None:
        if locate(self._model).parent != SHIPPED:
            self._parser.save(path)

    def from_disk(self, path: Location, *, exclude: Iterable[str] = ()) -> "Component":
        if Path(path, MANIFEST).is_file():
            self._model = Path(path)
        self._parser = load(self._model)
        return self


@Language.factory(
    "crfdisc",
    default_config={
        "model": "default",
        "non_explicit": False,
        "minimal": False,
        "min_confidence": 0.0,
        "trim": True,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    non_explicit: bool,
    minimal: bool,
    min_confidence: float,
    trim: bool,
) -> Component:
    options = {"non_explicit": non_explicit, "minimal": minimal, "min_confidence": min_confidence}
    return Component(model, {**options, "trim": trim})


if not Doc.has_extension("relations"):
    Doc.set_extension("relations", getter=relations_of)
