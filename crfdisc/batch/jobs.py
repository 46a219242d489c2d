"""Running one job over many documents: here, in several processes, or on a Dask cluster."""

from __future__ import annotations

import gc
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from crfdisc.batch.inputs import Input
from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError, require_extra
from crfdisc.core.relation import Relation
from crfdisc.formats.writers.writer import Rendered, Writer
from crfdisc.pipeline.analyser import Analyser, Options
from crfdisc.pipeline.explain import explain


class Result(NamedTuple):
    id: str
    output: Rendered = ""
    error: str | None = None


@dataclass(frozen=True)
class Job:
    """From an input to its written relations. `connectives` and `senses` filter, if given."""

    analyser: Analyser
    writer: Writer
    options: Options = field(default_factory=Options)
    connectives: frozenset[str] = frozenset()
    senses: frozenset[str] = frozenset()
    explain: bool = False

    def __call__(self, source: Input) -> Result:
        try:
            analysis, findings = self.analyser.analyse(source.read(), self.options)
        except InputError as error:
            named = source.origin in str(error)
            return Result(source.id, error=str(error) if named else f"{source.origin}: {error}")
        if self.explain:
            stages, pairs = self.analyser.model.stages, zip(analysis, findings, strict=True)
            stages = stages if self.options.trim else stages.untrimmed()
            return Result(
                source.id, "".join(explain(stages, *x) for x in pairs if self._wanted(x[0]))
            )
        kept = Annotation(analysis.document, tuple(filter(self._wanted, analysis)))
        return Result(source.id, self.writer.render(kept, source.lines))

    def _wanted(self, relation: Relation) -> bool:
        signal_words = " ".join(str(relation.connective).lower().split())
        by_word = not self.connectives or not self.connectives.isdisjoint(
            [relation.head, signal_words]
        )
        sense = f".{relation.sense.lower()}."
        return by_word and (not self.senses or any(f".{part}." in sense for part in self.senses))


def run(
    job: Job, inputs: Iterable[Input], *, jobs: int = 1, scheduler: str | None = None
) -> Iterator[Result]:
    """Yield results in the order of the inputs, holding only a few at a time."""
    if scheduler:
        require_extra("dask", "distributed", purpose="--scheduler")
        from crfdisc.batch.cluster import on_cluster

        return on_cluster(job, inputs, scheduler)
    return map(job, inputs) if jobs == 1 else _in_processes(job, inputs, jobs)


_process_job: list[Job] = []  # a worker process's own copy, so that the model loads once


def _start_process(job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C
    _process_job[:] = [job]
    gc.freeze()  # joblib runs the collector every second, which would walk the whole model


def _run_in_process(source: Input) -> Result:
    return _process_job[0](source)


def _in_processes(job: Job, inputs: Iterable[Input], jobs: int) -> Iterator[Result]:
    """Stop by letting the documents in hand finish, since joblib is noisy when cut short."""
    from joblib import Parallel, delayed, parallel_config

    stopping = threading.Event()

    def stop(*_: object) -> None:
        stopping.set()
        signal.signal(signal.SIGINT, usual)  # so that a second Ctrl-C does not wait

    usual = signal.signal(signal.SIGINT, stop)
    wanted = takewhile(lambda _: not stopping.is_set(), inputs)
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_start_process, initargs=(job,)
    ):
        parallel = Parallel(jobs, return_as="generator", batch_size=1)
        results = parallel(map(delayed(_run_in_process), wanted))
        try:
            yield from iter(lambda: next(results, None), None)  # closing this leaves `results` open
            if stopping.is_set():
                raise KeyboardInterrupt
        finally:
            stop()
            deque(results, maxlen=0)
