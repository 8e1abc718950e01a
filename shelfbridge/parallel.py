"""Where tasks run: on this machine's threads or processes, or on a Dask cluster."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from threading import RLock, Thread
from time import sleep

from loky import ProcessPoolExecutor, cpu_count
from threadpoolctl import threadpool_limits

from dataset.errors import InputError
from recsys.core.parallel import using
from shelfbridge.pool import Pool

_one_call_at_a_time = RLock()
"""The limit on BLAS holds for the whole process, and one call can use every core anyway."""


def _cores(jobs: int | None) -> int:
    """How many of this machine's to use. A container may allow fewer than there are."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    allowed = cpu_count()
    return min(jobs or allowed, allowed)


@contextmanager
def workers(
    jobs: int | None = None, scheduler: str | None = None, *, processes: bool = False
) -> Iterator[None]:
    """Threads suit tasks that spend their time in NumPy, and `processes` those that run Python."""
    size = _cores(jobs)
    pool: AbstractContextManager[Pool]
    if scheduler:
        from shelfbridge.cluster import cluster  # Dask is an extra

        pool = cluster(scheduler)
    else:
        pool = _processes(size) if processes and size > 1 else _threads(size)
    # BLAS rounds differently on several threads, and no result may depend on where it ran.
    with _one_call_at_a_time, threadpool_limits(limits=1), pool as chosen, using(chosen):
        yield


@contextmanager
def _threads(size: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(size, initializer=threadpool_limits, initargs=(1,))
    try:
        yield Pool(executor, size, shares_memory=True)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(size: int) -> Iterator[Pool]:
    one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    executor = ProcessPoolExecutor(
        size, initializer=_obey_parent, initargs=(os.getpid(),), env=one_thread
    )
    try:
        yield Pool(executor, size)
    except BrokenExecutor as error:
        raise InputError("a worker died, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        executor.shutdown(kill_workers=True)


def _obey_parent(parent: int) -> None:
    """Leave Ctrl-C to it, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
