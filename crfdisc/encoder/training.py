"""Teaching the trunk's adapters and the heads together."""

import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from crfdisc.core.document import Document
from crfdisc.core.progress import Progress
from crfdisc.encoder.heads import LabellingHead, SpanHead, new_head
from crfdisc.encoder.network import Head
from crfdisc.encoder.queries import LABELLING_HEAD, WORD_LABELS, Lesson, Query
from crfdisc.encoder.trunk import Trunk
from crfdisc.encoder.windows import Window, WindowCutter
from crfdisc.learners.rows import Floats
from crfdisc.neural.loop import Loop, trainable

WINDOWS_IN_A_BATCH = 3
ADAPTER_RATE, HEAD_RATE = 6e-4, 1e-3
LEAST_USES = 3  # of a query's kind, for it to get its own embedding
SHARES = {LABELLING_HEAD: 0.6, "pair_senses": 0.7, "unit_labels": 0.5}
"""A head's share of the loss, where it is not 1."""


class Sample(NamedTuple):
    """A window with its lessons. Its `states` below the adapters are computed only once."""

    document: str
    window: Window
    states: Callable[[], Tensor]
    lessons: list[Lesson]


class HeadShape(NamedTuple):
    classes: list[str]
    kinds: list[str]
    spans: int


def samples_of(
    document: Document, lessons: Sequence[Lesson], cutter: WindowCutter, trunk: Trunk
) -> Iterator[Sample]:
    """Give each lesson to the window of its chief span, if that one shows all of its spans."""
    windows = list(cutter(document))
    starts, placed = [window.start for window in windows], defaultdict(list)
    for lesson in lessons:
        number = bisect_right(starts, lesson.query.spans[-1][0]) - 1
        shown = [[n for n in span if n in windows[number].tokens] for span in lesson.query.spans]
        whole = len(shown[0]) == len(lesson.query.spans[0])
        if all(shown) and (whole or lesson.head != LABELLING_HEAD):
            placed[number].append(lesson._replace(query=Query(shown, lesson.query.kind)))
    for number, own in sorted(placed.items()):
        states = cache(partial(_below_adapters, trunk, windows[number].ids))
        yield Sample(document.id, windows[number], states, own)


def _below_adapters(trunk: Trunk, ids: list[int]) -> Tensor:
    return trunk.below_adapters(ids).half().cpu()


class Teaching:
    """A run of training. The documents in `late` join it for the second half of the epochs."""

    def __init__(
        self, trunk: Trunk, samples: Sequence[Sample], epochs: int, late: Collection[str]
    ) -> None:
        self.trunk, self.half_way = trunk, (epochs + 1) // 2
        lessons = defaultdict(list)
        for lesson in (lesson for sample in samples for lesson in sample.lessons):
            lessons[lesson.head].append(lesson)
        self.shapes = {name: _shape(lessons[name]) for name in sorted(lessons)}
        self.heads = nn.ModuleDict({name: new_head(name, *x) for name, x in self.shapes.items()})
        steps = len(samples) / WINDOWS_IN_A_BATCH
        self._scales = {name: SHARES.get(name, 1) * steps / len(x) for name, x in lessons.items()}
        early = [sample for sample in samples if sample.document not in late]
        self._loop = Loop(
            nn.ModuleDict({"trunk": trunk, "heads": self.heads}),
            [(trunk.parameters(), ADAPTER_RATE), (self.heads.parameters(), HEAD_RATE)],
            [_batches(early if n < self.half_way else samples, n) for n in range(epochs)],
            self._loss,
        )

    def run(
        self, until: int, checkpoint: Path | None, progress: Progress
    ) -> tuple[dict[str, Floats], dict[str, Head]]:
        """Train up to an epoch, and return the trunk's learned weights and the heads."""
        self._loop.run(until, checkpoint, progress)
        heads = {name: Head(name, *x, _arrays(self.heads[name])) for name, x in self.shapes.items()}
        return _arrays(self.trunk), heads

    def _loss(self, batch: Sequence[Sample]) -> Tensor:
        firsts, asked, offset = list[int](), defaultdict(list), 0
        for _, window, _, lessons in batch:
            shift = len(firsts) - window.tokens.start
            for head, (spans, kind), labels in lessons:
                asked[head].append((Query([[n + shift for n in x] for x in spans], kind), labels))
            firsts += [offset + first for first in window.firsts]
            offset += len(window.ids)
        states = self.trunk([sample.states() for sample in batch])[firsts].float()
        losses = [
            self._scales[name] * head.loss(states, *zip(*asked[name], strict=True))
            for name, head in self.heads.items()
            if asked[name] and isinstance(head, SpanHead | LabellingHead)
        ]
        return torch.stack(losses).sum()


def _arrays(module: nn.Module) -> dict[str, Floats]:
    return {name: x.detach().half().cpu().numpy() for name, x in trainable(module).items()}


def _shape(lessons: Sequence[Lesson]) -> HeadShape:
    uses = Counter(lesson.query.kind for lesson in lessons)
    seen = sorted({label for lesson in lessons for label in lesson.labels})
    return HeadShape(
        WORD_LABELS if lessons[0].head == LABELLING_HEAD else seen,
        sorted(kind for kind, count in uses.items() if count >= LEAST_USES),
        len(lessons[0].query.spans),
    )


def _batches(samples: Sequence[Sample], epoch: int) -> list[list[Sample]]:
    order = random.Random(epoch).sample(samples, len(samples))
    return [order[n : n + WINDOWS_IN_A_BATCH] for n in range(0, len(order), WINDOWS_IN_A_BATCH)]
