"""Running a job on a Dask cluster. Dask schedules, and repeats the work of a lost worker."""

import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import distributed

from crfdisc.batch.inputs import Input
from crfdisc.core.errors import CrfdiscError

_AHEAD_PER_THREAD = 4
_Result = TypeVar("_Result")
_dask: Any = distributed  # only partly typed


class _JobPlugin(distributed.WorkerPlugin):
    """Dask gives this to each worker once, those that join or restart later included."""

    def __init__(self, job: Callable[[Input], Any]) -> None:
        self.job = job


def _run(plugin: str, source: Input) -> Any:
    return _dask.get_worker().plugins[plugin].job(source)


def on_cluster(
    job: Callable[[Input], _Result], inputs: Iterable[Input], scheduler: str
) -> Iterator[_Result]:
    try:
        client = _dask.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrfdiscError(f"{scheduler}: no Dask scheduler answers; check the address") from error
    name = f"crfdisc-{uuid.uuid4()}"
    with client:
        client.register_plugin(_JobPlugin(job), name=name)
        try:
            pending: deque[Any] = deque()
            ahead = _AHEAD_PER_THREAD * max(2, sum(client.nthreads().values()))
            for source in inputs:
                pending.append(client.submit(_run, name, source.preloaded(), pure=False))
                if len(pending) >= ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except distributed.KilledWorker as error:
            raise CrfdiscError(
                f"{scheduler}: workers keep dying on one document; give them more memory"
            ) from error
        finally:
            client.unregister_worker_plugin(name)
