"""Keeping training on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_thread() -> Iterator[None]:
    """Parallel sums would make weights depend on the core count, and ours are too short to gain."""
    import scipy.linalg  # noqa: F401 - a library must be loaded to be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield
