"""Training the discourse network, and mixing it into the stages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import UsageError
from crfdisc.core.progress import Progress
from crfdisc.encoder.base import TOKENIZER, WEIGHTS, base_files, checksums_of
from crfdisc.encoder.network import DiscourseEncoder, Head
from crfdisc.encoder.queries import LABELLING_HEAD, Lesson, Query
from crfdisc.learners.linear import BEST
from crfdisc.model.recipe import Recipe
from crfdisc.model.stages import Stages
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.classifier import NO, YES
from crfdisc.stages.clauses import ClauseFinder, gold_arguments
from crfdisc.stages.connectives import ConnectiveFinder, Lexicon
from crfdisc.stages.mixed import Mixed, MixedLabellings
from crfdisc.stages.pairs import EVERY_PAIR, PairFinder, PairSenseLabeller
from crfdisc.stages.queries import QUERIES, labelling_query, word_labels
from crfdisc.stages.senses import SenseLabeller
from crfdisc.training.folds import calibration_fold


class Network(NamedTuple):
    """`shares` says how much it counts in each stage."""

    encoder: DiscourseEncoder
    heads: Mapping[str, Head]
    shares: Mapping[str, Any]

    def mixed_into(self, stages: Stages) -> Stages:
        changed: dict[str, Any] = {}
        for name, own in stages.classifiers.items():
            parts = own.features, own.learner
            if name in QUERIES and name in self.heads:
                mixed = Mixed(*parts, self.heads[name], self.shares[name])
                changed[name] = replace(getattr(stages, name), classifier=mixed)
            elif name == "ranker" and stages.ranker and BEST in own.learner.classes:
                labellings = MixedLabellings(*parts, self.heads[LABELLING_HEAD], self.shares[name])
                changed[name] = replace(stages.ranker, classifier=labellings)
        return replace(stages, **changed)


def checkpoint_files(checkpoint: Path) -> tuple[Path, Path]:
    """Name the files for the two halves of training."""
    return checkpoint.with_suffix(f".early{checkpoint.suffix}"), checkpoint


def train_networks(
    corpus: Sequence[Annotation], recipe: Recipe, checkpoint: Path | None, progress: Progress
) -> tuple[Network, Network]:
    """Return the network half way and at the end.

    Half way, it has not seen the documents on which confidences are calibrated. That spares
    training a second network without them.
    """
    import torch

    from crfdisc.encoder.training import Teaching, samples_of
    from crfdisc.encoder.trunk import open_trunk
    from crfdisc.encoder.windows import WindowCutter

    settings = recipe.encoder
    files, shape = base_files(settings["base"]), (settings["layers"], settings["adapted"])
    torch.manual_seed(0)
    try:
        trunk = open_trunk(files[WEIGHTS], *shape)
    except KeyError as error:
        raise UsageError(
            f"{settings['base']}: has no {error}; give a RoBERTa with {shape[0]} layers or more"
        ) from error
    cutter, lexicon = WindowCutter(files[TOKENIZER].read_text(encoding="utf-8")), Lexicon.of(corpus)
    samples = [
        sample
        for gold in corpus
        for sample in samples_of(gold.document, list(lessons_of(gold, lexicon)), cutter, trunk)
    ]
    late = calibration_fold(corpus) if recipe.training["calibrate"] else frozenset()
    teaching, checksums = Teaching(trunk, samples, settings["epochs"], late), checksums_of(files)

    def after(epoch: int, saved: Path | None) -> Network:
        weights, heads = teaching.run(epoch, saved, progress)
        return Network(
            DiscourseEncoder(settings["base"], checksums, *shape, weights), heads, settings
        )

    early, last = checkpoint_files(checkpoint) if checkpoint else (None, None)
    return after(teaching.half_way, early), after(settings["epochs"], last)


def lessons_of(gold: Annotation, lexicon: Lexicon) -> Iterator[Lesson]:
    cases = gold_arguments(gold, with_anchors=True)
    examples = {
        "connectives": ConnectiveFinder.examples([gold], lexicon),
        "antecedent": AntecedentRanker.examples(cases),
        "senses": SenseLabeller.examples([gold]),
        "pairs": PairFinder.examples([gold], {}, across=True),
        "pair_senses": PairSenseLabeller.examples([gold], {}, EVERY_PAIR),
        "clauses": ClauseFinder.examples([gold]),
    }
    for head, (groups, labels) in examples.items():
        for candidate, label in zip(chain(*groups), chain(*labels), strict=True):
            yield Lesson(head, QUERIES[head](candidate), [label])
    for case in cases:
        query = labelling_query(case.connective)
        yield Lesson(LABELLING_HEAD, query, word_labels(query.spans[1], case.arg1, case.arg2))
    yield from _rst_lessons(gold)


def _rst_lessons(gold: Annotation) -> Iterator[Lesson]:
    """Teach attributions, and as a side task, where each unit starts and what it does."""
    starts = {unit.indices.start for unit in gold.units}
    for head, marked in (("attributions", gold.attributions), ("unit_starts", starts)):
        for index in range(len(gold.document.tokens)) if gold.units else ():
            yield Lesson(head, Query([[index]]), [YES if index in marked else NO])
    for unit in gold.units:
        yield Lesson("unit_labels", Query([unit.indices, unit.indices[:1]]), [unit.label])
