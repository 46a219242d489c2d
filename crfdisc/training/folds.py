"""Dealing documents into folds, so that a stage can predict on those that it never saw."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from crfdisc.core.annotation import Annotation
from crfdisc.features.candidates import Arguments
from crfdisc.learners.crf import chain_of
from crfdisc.stages.classifier import Examples, Settings
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.links import LinkParser
from crfdisc.stages.segmenter import Segmenter, constituents, gold_labels

SEGMENTER_FOLDS = 4
LINK_FOLDS = 3
CALIBRATION_FOLDS = 5


def deal(corpus: Iterable[Annotation], count: int) -> list[frozenset[str]]:
    """Return the document IDs of each fold. A small corpus gives fewer folds."""
    ids = list(dict.fromkeys(gold.document.id for gold in corpus))
    return [frozenset(ids[fold::count]) for fold in range(min(count, len(ids)))]


def calibration_fold(corpus: Iterable[Annotation]) -> frozenset[str]:
    """Choose every fifth document."""
    return frozenset().union(*deal(corpus, CALIBRATION_FOLDS)[CALIBRATION_FOLDS - 1 :])


def out_of_fold(
    cases: Sequence[GoldArguments], settings: Settings, count: int
) -> list[list[Arguments]]:
    """Give each case the `count` best proposals of a segmenter that never saw its document."""
    rows = settings.examples([constituents(case.connective) for case in cases], []).rows
    labels = list(map(gold_labels, cases))
    proposals: list[list[Arguments]] = [[] for _ in cases]
    for fold in deal((case.gold for case in cases), SEGMENTER_FOLDS):
        held = [case.gold.document.id in fold for case in cases]
        if others := [n for n in range(len(cases)) if labels[n] and not held[n]]:
            rest = Examples([rows[n] for n in others], [labels[n] for n in others])
            segmenter = Segmenter(settings.fit(rest))
            for n in (n for n in range(len(cases)) if held[n] and rows[n]):
                chain = chain_of(segmenter.classifier.learner, rows[n])
                proposals[n] = segmenter.decode(cases[n].connective, chain, count)
    return proposals


def with_predicted_links(corpus: Sequence[Annotation], settings: Settings) -> list[Annotation]:
    """Swap gold links for out-of-fold ones: GDTB's senses were derived from the gold links."""
    settings, parsers = replace(settings, observer=None), dict[str, LinkParser]()
    for fold in deal(corpus, LINK_FOLDS):
        rest = [gold for gold in corpus if gold.document.id not in fold]
        parsers |= dict.fromkeys(fold, LinkParser.fit(rest, settings))
    return [replace(g, links=parsers[g.document.id].predict(g.document)) for g in corpus]
