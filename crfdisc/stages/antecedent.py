"""Choosing which earlier sentence is Arg1, when the connective's own holds none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crfdisc.features.candidates import Arguments
from crfdisc.learners.linear import BEST
from crfdisc.stages.classifier import NO, Classifier, Labelled, Settings
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.ranker import pick
from crfdisc.stages.segmenter import earlier_sentences


@dataclass(frozen=True)
class AntecedentRanker:
    classifier: Classifier

    @classmethod
    def fit(cls, cases: Sequence[GoldArguments], settings: Settings) -> AntecedentRanker:
        return cls(settings.learn(*cls.examples(cases)))

    @staticmethod
    def examples(cases: Sequence[GoldArguments]) -> Labelled:
        groups, labels = [], []
        for gold, connective, arg1, arg2 in cases:
            if arg1[-1] < connective.sentence.start:
                rivals = _rivals(Arguments(gold.document, arg1, arg2, connective))
                verdicts = [NO if set(arg1).isdisjoint(rival.arg1) else BEST for rival in rivals]
                if BEST in verdicts:
                    groups.append(rivals)
                    labels.append(verdicts)
        return groups, labels

    def predict(self, arguments: Arguments) -> Arguments:
        return arguments if arguments.in_one_sentence else pick(self.classifier, _rivals(arguments))


def _rivals(arguments: Arguments) -> list[Arguments]:
    earlier = list(earlier_sentences(arguments.document, arguments.connective.start))
    return [
        replace(arguments, arg1=x, probability=arguments.probability / len(earlier))
        for x in earlier
    ]
