"""Choosing among the segmenter's best proposals, by features of whole arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from crfdisc.features.candidates import Arguments
from crfdisc.learners.linear import BEST
from crfdisc.stages.classifier import NO, Classifier, Labelled, Settings
from crfdisc.stages.gold import GoldArguments

NEIGHBOURS_PER_SIDE = 2


@dataclass(frozen=True)
class ProposalRanker:
    classifier: Classifier
    count: int

    @classmethod
    def fit(
        cls,
        cases: Sequence[GoldArguments],
        proposals: Sequence[list[Arguments]],
        settings: Settings,
    ) -> ProposalRanker:
        """Learn from out-of-fold proposals, in the cases where one of them is right."""
        return cls(settings.learn(*cls.examples(cases, proposals)), settings.options["proposals"])

    @staticmethod
    def examples(
        cases: Sequence[GoldArguments],
        proposals: Sequence[list[Arguments]],
        optional: Callable[[Arguments], Collection[int]] = lambda proposal: (),
    ) -> Labelled:
        """`optional` gives the tokens of a proposal that a later stage may cut."""
        groups, labels = [], []
        for case, rivals in zip(cases, with_neighbours(proposals), strict=True):
            verdicts = [BEST if _is_right(rival, case, optional(rival)) else NO for rival in rivals]
            if BEST in verdicts and NO in verdicts:
                groups.append(rivals)
                labels.append(verdicts)
        return groups, labels

    def predict(self, proposals: Sequence[list[Arguments]]) -> list[Arguments | None]:
        """Pick one proposal for each connective."""
        proposals = [self.classifier.widened(rivals) if rivals else [] for rivals in proposals]
        return [
            pick(self.classifier, rivals) if rivals else None
            for rivals in with_neighbours(proposals)
        ]


def pick(classifier: Classifier, rivals: Sequence[Arguments]) -> Arguments:
    """Return the best of some rivals, with its share of their total probability."""
    if len(rivals) == 1:
        return rivals[0]
    chances = classifier.chances(rivals, BEST)
    share = max(chances) / (sum(chances) or 1)
    total = min(1.0, sum(rival.probability for rival in rivals))
    return replace(rivals[chances.index(max(chances))], probability=share * total)


def _is_right(proposal: Arguments, case: GoldArguments, optional: Collection[int]) -> bool:
    """Which earlier sentence holds Arg1 is for a later stage to say."""
    is_word = proposal.document.is_word

    def same(ours: Sequence[int], theirs: Sequence[int]) -> bool:
        return not any(
            is_word[index]
            for index in set(ours).difference(set(optional) - set(theirs)) ^ set(theirs)
        )

    if not proposal.in_one_sentence:
        return case.arg1[-1] < case.connective.sentence.start and same(proposal.arg2, case.arg2)
    return same(proposal.arg1, case.arg1) and same(proposal.arg2, case.arg2)


def with_neighbours(proposals: Sequence[list[Arguments]]) -> list[list[Arguments]]:
    """Show each proposal the first choices for the nearest connectives of its sentence."""
    firsts = defaultdict(list)
    for rivals in filter(None, proposals):
        firsts[id(rivals[0].connective.sentence)].append(rivals[0])
    nearby = {}
    for group in firsts.values():
        group.sort(key=lambda first: first.connective.indices)
        for n, first in enumerate(group):
            before = group[max(0, n - NEIGHBOURS_PER_SIDE) : n]
            nearby[first.connective] = before + group[n + 1 : n + 1 + NEIGHBOURS_PER_SIDE]
    return [
        [replace(x, neighbours=near) if (near := nearby[x.connective]) else x for x in rivals]
        for rivals in proposals
    ]
