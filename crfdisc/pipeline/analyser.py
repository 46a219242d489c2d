"""A model at work. `Parser` is its public face; the commands use it directly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, get_args

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.enclosures import with_whole_brackets
from crfdisc.core.errors import InputError, UsageError, unknown_name
from crfdisc.core.relation import Relation, RelationType, Span
from crfdisc.core.senses import Inventory, map_sense
from crfdisc.features.candidates import Connective
from crfdisc.features.catalogue import Feature
from crfdisc.model.store import Location, Model, bundled_syntax, load_model, load_syntax
from crfdisc.pipeline.analysis import Analysis
from crfdisc.stages.findings import Finding
from crfdisc.syntax.preprocessing import Preprocessor, TreeMaker, without_vectors

Text = str | Document | Annotation


@dataclass(frozen=True, kw_only=True)
class Options:
    """See `Parser.__call__`."""

    non_explicit: bool = False
    minimal: bool = False
    min_confidence: float = 0.0
    senses: Inventory = "model"
    trim: bool = True


class Traced(NamedTuple):
    """The analysis, and the finding behind each of its relations."""

    analysis: Analysis
    findings: Sequence[Finding]


@dataclass(frozen=True, eq=False)
class Analyser:
    model: Model
    tree_maker: TreeMaker | None = field(default=None, repr=False)

    @classmethod
    def load(
        cls, model: Location, syntax: TreeMaker | Location | None, features: Iterable[Feature]
    ) -> Analyser:
        tree_maker = syntax if syntax is None or callable(syntax) else load_syntax(syntax).brackets
        return cls(load_model(model, features), tree_maker)

    def check(self, options: Options) -> None:
        if options.senses not in get_args(Inventory):
            raise unknown_name("sense inventory", options.senses, get_args(Inventory))
        if options.minimal and not options.trim:
            raise UsageError("--minimal works on top of the trimmer; drop it, or drop --no-trim")
        if options.non_explicit and not self.model.stages.pair_senses:
            raise UsageError(
                "this model finds explicit relations only; use the default model, "
                "or train its recipe without --explicit-only"
            )

    def prepare(self, text: Text) -> Document:
        """Supply the sentences, trees and vectors that the stages need."""
        if not isinstance(text, str | Document | Annotation):
            raise UsageError(f"cannot analyse {type(text).__name__}; pass a string or a Document")
        document = Document("document", text) if isinstance(text, str) else text
        document = document.document if isinstance(document, Annotation) else document
        encoder = self.model.encoder
        preprocess = Preprocessor(
            lambda: encoder or bundled_syntax(), bool(encoder), self.tree_maker
        )
        document = preprocess(document)
        return self.model.discourse.read(document) if self.model.discourse else document

    def analyse(self, text: Text, options: Options) -> Traced:
        self.check(options)
        document, stages = self.prepare(text), self.model.stages
        stages = stages if options.trim else stages.untrimmed()
        findings = stages.find(document, non_explicit=options.non_explicit, minimal=options.minimal)
        bare = without_vectors(document)
        relations = with_whole_brackets(bare, stages.relations(bare, findings))
        kept = [
            (replace(relation, senses=(map_sense(relation.sense, options.senses),)), found)
            for relation, found in zip(relations, findings, strict=True)
            if (relation.confidence or 0) >= options.min_confidence
        ]
        columns = text.columns if isinstance(text, Annotation) else {}
        return Traced(
            Analysis(bare, tuple(x for x, _ in kept), columns=columns), [x for _, x in kept]
        )

    def arguments(
        self, text: Document, connective: Sequence[int], *, trim: bool
    ) -> tuple[Span, Span] | None:
        document, stages = self.prepare(text), self.model.stages
        stages = stages if trim else stages.untrimmed()
        indices = Span(document, tuple(sorted(set(connective)))).indices
        sentence = document.sentence_of(indices[0])
        if indices[-1] >= sentence.end:
            raise InputError(f"{document.id}: {list(indices)} spans sentences; give one connective")
        nearby = [found.connective for found in stages.connectives.predict(document, [sentence])]
        others = [other for other in nearby if set(indices).isdisjoint(other.indices)]
        trace = stages.arguments([Connective(document, indices), *others])[0]
        bare = without_vectors(document)
        if trace is None:
            return None
        if stages.trimmer and stages.trimmer.runs_last:
            trace = stages.trimmer.predict(trace.trimmed, stages.voices(document))
        signal, arg1, arg2 = (Span(bare, x) for x in (indices, *trace.trimmed.both))
        [whole] = with_whole_brackets(
            bare, [Relation(RelationType.EXPLICIT, signal, arg1, arg2, ())]
        )
        return whole.arg1, whole.arg2
