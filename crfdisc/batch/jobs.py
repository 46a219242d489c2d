"""Running one job over many documents: here, in several processes, or on a Dask cluster."""

from __future__ import annotations

import gc
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from crfdisc.batch.inputs import Input
from crfdisc.batch.selection import Selection
from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import CrfdiscError, InputError, require_extra
from crfdisc.formats.writers.writer import Writer
from crfdisc.pipeline.analyser import Analyser, Options
from crfdisc.pipeline.explain import explain


class Result(NamedTuple):
    id: str
    output: str = ""
    error: str | None = None


@dataclass(frozen=True)
class Job:
    """From an input to its written relations."""

    analyser: Analyser
    writer: Writer
    options: Options = field(default_factory=Options)
    selection: Selection = field(default_factory=Selection)
    explain: bool = False

    def __call__(self, source: Input) -> Result:
        try:
            document = Annotation(source.read(), columns=source.columns)
            analysis, findings = self.analyser.analyse(document, self.options)
        except InputError as error:
            named = source.origin in str(error)
            return Result(source.id, error=str(error) if named else f"{source.origin}: {error}")
        if self.explain:
            stages = self.analyser.model.stages
            stages = stages if self.options.trim else stages.untrimmed()
            pairs = (x for x in zip(analysis, findings, strict=True) if self.selection.takes(x[0]))
            return Result(source.id, "".join(explain(stages, *pair) for pair in pairs))
        return Result(source.id, self.writer.render(self.selection.of(analysis), source.lines))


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


def _start_process(job: Job, parent: int) -> None:
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C
    _process_job[:] = [job]
    gc.freeze()  # joblib runs the collector every second, which would walk the whole model


def _die_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run_in_process(source: Input) -> Result:
    return _process_job[0](source)


def _in_processes(job: Job, inputs: Iterable[Input], jobs: int) -> Iterator[Result]:
    """Stop by letting the documents in hand finish, since joblib is noisy when cut short."""
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky import BrokenProcessPool

    # joblib replaces a worker that has grown by 300 MB, as on a long document. Nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    stopping = threading.Event()

    def stop(*_: object) -> None:
        stopping.set()
        for number, handler in usual.items():
            signal.signal(number, handler)  # so that a second signal does not wait

    usual = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    wanted = takewhile(lambda _: not stopping.is_set(), inputs)
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_start_process, initargs=(job, os.getpid())
    ):
        parallel = Parallel(jobs, return_as="generator", batch_size=1)
        results = parallel(map(delayed(_run_in_process), wanted))
        try:
            yield from iter(lambda: next(results, None), None)  # closing this leaves `results` open
            if stopping.is_set():
                raise KeyboardInterrupt
        except BrokenProcessPool as error:
            raise CrfdiscError(
                "a worker was killed, perhaps for lack of memory; repeat with fewer --jobs "
                "and, if there is an -o, with --resume"
            ) from error
        finally:
            stop()
            deque(results, maxlen=0)
