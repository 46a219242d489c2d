"""The parser that users call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.errors import InputError, UsageError, unknown_name
from crfdisc.core.relation import Span
from crfdisc.core.senses import Inventory, map_sense
from crfdisc.features.candidates import Connective
from crfdisc.features.catalogue import Feature
from crfdisc.pipeline.analysis import Analysis
from crfdisc.pipeline.model import Location, Model, bundled_syntax, load_model, load_syntax
from crfdisc.stages.minimal import minimal_findings
from crfdisc.syntax.complete import Completer, TreeMaker, without_vectors

Text = str | Document | Annotation


@dataclass(frozen=True, eq=False)
class Parser:
    """Finds discourse relations. Threads may share one, and it can be pickled."""

    _model: Model
    _tree_maker: TreeMaker | None = field(default=None, repr=False)

    def __call__(
        self,
        text: Text,
        *,
        non_explicit: bool = False,
        minimal: bool = False,
        min_confidence: float = 0.0,
        senses: Inventory = "model",
    ) -> Analysis:
        """Analyse a string or a document. Of an annotated one, only the document is read.

        Args:
            non_explicit: Also find implicit, EntRel, AltLex and question-answer relations.
            minimal: Trim arguments to the PDTB's minimal spans.
            min_confidence: Leave out relations below this confidence.
            senses: Map senses to "conll", "level1" or "level2".
        """
        if senses not in get_args(Inventory):
            raise unknown_name("sense inventory", senses, get_args(Inventory))
        if non_explicit:
            require_non_explicit(self._model)
        document, stages = self._prepare(text), self._model.stages
        findings = stages.find(document, non_explicit=non_explicit)
        findings = minimal_findings(findings) if minimal else findings
        result = without_vectors(document)
        return Analysis(
            result,
            tuple(
                replace(relation, senses=(map_sense(relation.sense, senses),))
                for relation in stages.relations(result, findings)
                if (relation.confidence or 0) >= min_confidence
            ),
        )

    def pipe(self, texts: Iterable[Text], **options: Any) -> Iterator[Analysis]:
        """Analyse texts lazily and in order."""
        if isinstance(texts, str):
            raise UsageError("pipe takes several texts; call the parser itself on one")
        return (self(text, **options) for text in texts)

    def arguments(self, document: Document, connective: Sequence[int]) -> tuple[Span, Span] | None:
        """Find Arg1 and Arg2 for a connective's token indices, or None if there are not two."""
        document, stages = self._prepare(document), self._model.stages
        indices = Span(document, tuple(sorted(set(connective)))).indices
        sentence = document.sentence_of(indices[0])
        if indices[-1] >= sentence.end:
            raise InputError(f"{document.id}: {list(indices)} spans sentences; give one connective")
        nearby = [found.connective for found in stages.connectives.predict(document, [sentence])]
        others = [other for other in nearby if set(indices).isdisjoint(other.indices)]
        found = stages.arguments([Connective(document, indices), *others])[0]
        result = without_vectors(document)
        return (Span(result, found.arg1), Span(result, found.arg2)) if found else None

    def save(self, folder: Location) -> None:
        """Write a model folder. An existing model there is replaced whole."""
        self._model.save(Path(folder))

    def _prepare(self, text: Text) -> Document:
        """Supply the sentences, trees and vectors that the stages need."""
        if not isinstance(text, str | Document | Annotation):
            raise UsageError(f"cannot analyse {type(text).__name__}; pass a string or a Document")
        document = Document("document", text) if isinstance(text, str) else text
        document = document.document if isinstance(document, Annotation) else document
        encoder = self._model.encoder
        complete = Completer(lambda: encoder or bundled_syntax(), bool(encoder), self._tree_maker)
        return complete(document)


def require_non_explicit(model: Model) -> None:
    if not model.stages.pair_senses:
        raise UsageError(
            "this model finds explicit relations only; use the default model, "
            "or train its recipe without --explicit-only"
        )


def load(
    model: Location = "default",
    *,
    syntax: TreeMaker | Location | None = None,
    features: Iterable[Feature] = (),
) -> Parser:
    """Open a shipped model ("default" or "clac") or a model folder.

    Args:
        syntax: Replaces the bundled syntactic parser: a folder from `train-syntax`, or a
            function from a sentence's tokens to an nltk tree.
        features: The feature functions of your own that the model was trained with.
    """
    tree_maker = syntax if syntax is None or callable(syntax) else load_syntax(syntax).brackets
    return Parser(load_model(model, features), tree_maker)


_default = cache(load)


def segment(text: Text, **options: Any) -> Analysis:
    """Analyse one text with the default model, which is loaded once. See `Parser.__call__`."""
    return _default()(text, **options)
