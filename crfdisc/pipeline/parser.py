"""The parser that users call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.errors import UsageError
from crfdisc.core.relation import Span
from crfdisc.core.senses import Inventory
from crfdisc.features.catalogue import Feature
from crfdisc.model.store import Location
from crfdisc.pipeline.analyser import Analyser, Options, Text
from crfdisc.pipeline.analysis import Analysis
from crfdisc.syntax.preprocessing import TreeMaker


@dataclass(frozen=True, eq=False)
class Parser:
    """Finds discourse relations. Threads may share one, and it can be pickled."""

    _analyser: Analyser

    @property
    def about(self) -> Mapping[str, Any]:
        """The model's name, recipe and training data, as its manifest gives them."""
        return self._analyser.model.about

    @property
    def finds_non_explicit(self) -> bool:
        """Whether the model has the stages that `non_explicit=True` needs."""
        return self._analyser.model.stages.pair_senses is not None

    def __call__(
        self,
        text: Text,
        *,
        non_explicit: bool = False,
        minimal: bool = False,
        min_confidence: float = 0.0,
        senses: Inventory = "model",
        trim: bool = True,
    ) -> Analysis:
        """Analyse a string or a document. Of an annotated one, only the document is read.

        Args:
            non_explicit: Also find implicit, EntRel, AltLex and question-answer relations.
            minimal: Trim arguments further, to the PDTB's minimal spans.
            min_confidence: Leave out relations below this confidence.
            senses: Map senses to "conll", "level1" or "level2".
            trim: If false, give the segmenter's spans, with their attributions and opening words.
        """
        options = Options(
            non_explicit=non_explicit,
            minimal=minimal,
            min_confidence=min_confidence,
            senses=senses,
            trim=trim,
        )
        return self._analyser.analyse(text, options).analysis

    def pipe(
        self, texts: Iterable[Text], *, ids: Iterable[object] | None = None, **options: Any
    ) -> Iterator[Analysis]:
        """Analyse texts lazily and in order.

        Args:
            ids: An ID for each text. Without them, strings are document-1, document-2 and so on.
        """
        if isinstance(texts, str):
            raise UsageError("pipe takes several texts; call the parser itself on one")
        return (self(text, **options) for text in _named(texts, ids))

    def arguments(
        self, document: Document, connective: Sequence[int], *, trim: bool = True
    ) -> tuple[Span, Span] | None:
        """Find Arg1 and Arg2 for a connective's token indices, or None if there are not two."""
        return self._analyser.arguments(document, connective, trim=trim)

    def save(self, folder: Location) -> None:
        """Write a model folder. An existing model there is replaced whole."""
        self._analyser.model.save(Path(folder))


def _named(texts: Iterable[Text], ids: Iterable[object] | None) -> Iterator[Text]:
    names = None if ids is None else map(str, ids)
    for number, text in enumerate(texts, 1):
        name = next(names, None) if names else None
        if names and name is None:
            raise UsageError(f"text {number} has no ID; give as many ids as texts")
        if isinstance(text, str):
            yield Document(f"document-{number}" if name is None else name, text)
        elif name is not None and isinstance(text, Annotation):
            yield Annotation(replace(text.document, id=name), columns=text.columns)
        else:
            yield (
                replace(text, id=name) if name is not None and isinstance(text, Document) else text
            )


def load(
    model: Location = "default",
    *,
    syntax: TreeMaker | Location | None = None,
    features: Iterable[Feature] = (),
) -> Parser:
    """Open a shipped model ("default", "large" or "clac") or a model folder.

    Args:
        syntax: Replaces the bundled syntactic parser: a folder from `train-syntax`, or a
            function from a sentence's tokens to an nltk tree.
        features: The feature functions of your own that the model was trained with.
    """
    return Parser(Analyser.load(model, syntax, features))


_default = cache(load)


def segment(text: Text, **options: Any) -> Analysis:
    """Analyse one text with the default model, which is loaded once. See `Parser.__call__`."""
    return _default()(text, **options)
