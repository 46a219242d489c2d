"""The trained network as a model folder holds it. Torch loads only when it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from crfdisc.core.document import Document
from crfdisc.encoder.base import TOKENIZER, WEIGHTS, checked_files
from crfdisc.encoder.queries import Query
from crfdisc.learners.rows import Floats

if TYPE_CHECKING:
    from crfdisc.encoder.trunk import Trunk
    from crfdisc.encoder.windows import WindowCutter

_QUERIES_IN_A_BATCH = 256


def _tensors(weights: dict[str, Floats]) -> dict[str, Any]:
    import torch

    return {name: torch.tensor(array).float() for name, array in weights.items()}


@dataclass(frozen=True)
class DiscourseEncoder:
    """Gives each word a state in the context of its neighbouring sentences."""

    base: str
    checksums: dict[str, str]
    layers: int
    adapted: int
    weights: dict[str, Floats] = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return DiscourseEncoder, (
            self.base,
            self.checksums,
            self.layers,
            self.adapted,
            self.weights,
        )

    @cached_property
    def files(self) -> dict[str, Path]:
        return checked_files(self.base, self.checksums)

    @cached_property
    def _network(self) -> tuple[WindowCutter, Trunk]:
        from crfdisc.encoder.trunk import open_trunk
        from crfdisc.encoder.windows import WindowCutter

        trunk = open_trunk(self.files[WEIGHTS], self.layers, self.adapted)
        trunk.load_state_dict(_tensors(self.weights), strict=False)
        trunk.merge()
        return WindowCutter(self.files[TOKENIZER].read_text(encoding="utf-8")), trunk

    def read(self, document: Document) -> Document:
        """Add the states. Each window runs alone, so that nothing else can change it."""
        if not document.tokens:
            return document
        cutter, trunk = self._network
        states = np.concatenate([
            trunk.word_states(window.ids, window.firsts[window.start - window.tokens.start :])
            for window in cutter(document)
        ])  # fmt: skip
        sentences = (replace(x, states=states[x.start : x.end]) for x in document.sentences)
        return replace(document, sentences=tuple(sentences))


@dataclass(frozen=True)
class Head:
    """Answers the queries of the stage that it is named after."""

    name: str
    classes: list[str]
    kinds: list[str]
    spans: int
    weights: dict[str, Floats] = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Head, (self.name, self.classes, self.kinds, self.spans, self.weights)

    @cached_property
    def _module(self) -> Any:
        from crfdisc.encoder.heads import new_head

        module = new_head(self.name, self.classes, self.kinds, self.spans)
        module.load_state_dict(_tensors(self.weights))
        return module.requires_grad_(False).eval()

    def scores(self, document: Document, queries: Sequence[Query]) -> list[Floats]:
        """Return the logits of each query, or the labelling head's log potentials."""
        import torch

        scores: list[Floats] = []
        for start in range(0, len(queries), _QUERIES_IN_A_BATCH):
            batch = queries[start : start + _QUERIES_IN_A_BATCH]
            tokens = sorted({index for query in batch for span in query.spans for index in span})
            rows = {index: row for row, index in enumerate(tokens)}
            states = torch.tensor(np.stack([_state(document, index) for index in tokens])).float()
            asked = [Query([[rows[n] for n in x] for x in spans], kind) for spans, kind in batch]
            scores += [each.numpy() for each in self._module(states, asked)]
        return scores


def _state(document: Document, index: int) -> Floats:
    sentence = document.sentence_of(index)
    assert sentence.states is not None, "the pipeline encodes documents for a mixed stage"
    state: Floats = sentence.states[index - sentence.start]
    return state
