"""A linear-chain CRF, trained with sklearn-crfsuite and applied with python-crfsuite."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

from crfdisc.learners.chain import Chain
from crfdisc.learners.rows import Floats, Learner, Row, entries, strongest

_LEAST = 1e-30


@dataclass(frozen=True)
class Crf:
    """CRFsuite's model file, and its transition weights for our own decoder."""

    classes: list[str]
    transitions: list[list[float]]
    model: bytes = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Crf, (self.classes, self.transitions, self.model)

    @cached_property
    def _local(self) -> threading.local:
        return threading.local()

    @property
    def _tagger(self) -> Any:
        """A tagger holds its last sequence, so each thread needs its own."""
        local = self._local
        if not hasattr(local, "tagger"):
            local.tagger = pycrfsuite.Tagger()
            local.tagger.open_inmemory(self.model)  # keeps no reference: `self.model` must live
        return local.tagger

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        """Return each position's marginals."""
        tagger = self._tagger
        tagger.set(rows)
        return np.array([[tagger.marginal(y, n) for y in self.classes] for n in range(len(rows))])

    def chain(self, rows: Sequence[Row]) -> Chain:
        """Read the state scores as the marginals of one-item sequences, which lack transitions."""
        tagger, states = self._tagger, []
        for row in rows:
            tagger.set([row])
            states.append([math.log(max(_LEAST, tagger.marginal(y, 0))) for y in self.classes])
        return Chain(states, self.transitions)

    @cached_property
    def _weights(self) -> dict[tuple[str, str], float]:
        return dict(self._tagger.info().state_features)

    def explain(self, row: Row, label: str) -> str:
        parts = {name: self._weights.get((name, label), 0) * x for name, x in entries(row)}
        return ", ".join(strongest(parts, 3))

    def describe(self, limit: int) -> list[str]:
        named = {f"{label}: {name}": weight for (name, label), weight in self._weights.items()}
        return strongest(named, limit)


def chain_of(learner: Learner, rows: Sequence[Row]) -> Chain:
    """Treat any learner as a chain. A plain classifier labels each position on its own."""
    if isinstance(learner, Crf):
        return learner.chain(rows)
    size = len(learner.classes)
    return Chain(np.log(learner.predict_proba(rows) + _LEAST).tolist(), [[0.0] * size] * size)


def fit_crf(
    groups: Sequence[Sequence[Row]],
    labels: Sequence[Sequence[str]],
    *,
    c1: float = 0.0,
    c2: float = 1.0,
    iterations: int = 100,
) -> Crf:
    from sklearn_crfsuite import CRF

    crf = CRF(c1=c1, c2=c2, max_iterations=iterations, all_possible_transitions=True)
    try:
        crf.fit(groups, labels)
        classes, weights = sorted(crf.classes_), crf.transition_features_
        transitions = [[weights.get((a, b), 0.0) for b in classes] for a in classes]
        return Crf(classes, transitions, Path(crf.modelfile.name).read_bytes())
    finally:
        crf.modelfile.cleanup()
