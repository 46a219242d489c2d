"""Stages that weigh their features' probabilities together with the discourse network's.

Neither side is trained on the other's scores, so neither needs out-of-fold output.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crfdisc.encoder.network import Head
from crfdisc.encoder.queries import LABELLING_HEAD
from crfdisc.features.candidates import Arguments, Connective
from crfdisc.learners.chain import best_path
from crfdisc.learners.linear import BEST, Ranker
from crfdisc.learners.rows import Floats, softmax
from crfdisc.stages.classifier import NO, Classifier
from crfdisc.stages.queries import QUERIES, labelling_query, word_labels
from crfdisc.stages.segmenter import arguments_of, labels_of

_LEAST = 1e-6
_UNSEEN_PROBABILITY = 0.005  # stands in for the CRF's, for a labelling that it did not offer


@dataclass(frozen=True)
class Mixed(Classifier):
    """A weighted mean of log-probabilities, in which the network has its `share`."""

    head: Head
    share: float

    def probabilities(self, candidates: Sequence[Any]) -> Floats:
        own = super().probabilities(candidates)
        if not candidates:
            return own
        mixed = (1 - self.share) * np.log(own + _LEAST) + self.share * self._scores(candidates)
        return softmax(mixed.T).T if isinstance(self.learner, Ranker) else softmax(mixed)

    def explain(self, candidate: Any, label: str) -> str:
        score = self._scores([candidate])[0, self.learner.classes.index(label)]
        return f"network {score:+.2f}, {super().explain(candidate, label)}"

    def _scores(self, candidates: Sequence[Any]) -> Floats:
        """Give a log-probability for each of the learner's classes; to a ranker, log-odds."""
        queries = list(map(QUERIES[self.head.name], candidates))
        logits = np.array(self.head.scores(candidates[0].document, queries))
        chances = dict(zip(self.head.classes, softmax(logits).T, strict=True))
        absent = np.zeros(len(candidates))
        scores = np.log([chances.get(label, absent) + _LEAST for label in self.learner.classes]).T
        against = chances.get(NO, absent) if isinstance(self.learner, Ranker) else absent + 1
        result: Floats = scores - np.log(against + _LEAST)[:, None]
        return result


class MixedLabellings(Mixed):
    """Scores whole proposals by the labels that they give the sentence's words."""

    def _chain(self, connective: Connective) -> tuple[Sequence[int], Floats]:
        if LABELLING_HEAD not in connective.memo:
            query = labelling_query(connective)
            [chain] = self.head.scores(connective.document, [query])
            connective.memo[LABELLING_HEAD] = query.spans[1], chain
        found: tuple[Sequence[int], Floats] = connective.memo[LABELLING_HEAD]
        return found

    def _scores(self, candidates: Sequence[Arguments]) -> Floats:
        words, chain = self._chain(candidates[0].connective)
        scores = np.zeros((len(candidates), len(self.learner.classes)))
        for row, proposal in zip(scores, candidates, strict=True):
            path = list(map(self.head.classes.index, word_labels(words, *proposal.both)))
            row[self.learner.classes.index(BEST)] = chain[
                range(len(path)), [0, *path[:-1]], path
            ].sum()
        return scores

    def widened(self, rivals: list[Arguments]) -> list[Arguments]:
        """Add the network's own best labelling, whose edges may lie inside a constituent."""
        connective, document = rivals[0].connective, rivals[0].document
        words, chain = self._chain(connective)
        labels = [self.head.classes[number] for number in best_path(chain)]
        if any(labels == word_labels(words, *rival.both) for rival in rivals):
            return rivals
        arg1, arg2 = arguments_of(connective, [[index] for index in words], labels)
        if not arg1 or not arg2:
            return rivals
        scored = _UNSEEN_PROBABILITY, labels_of(connective, arg1, arg2), len(rivals)
        return [*rivals, Arguments(document, arg1, arg2, connective, *scored)]
