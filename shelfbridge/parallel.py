"""Where parallel maps run: on this machine's threads or processes, or on a Dask cluster."""

import os
import signal
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from multiprocessing.pool import ThreadPool
from threading import RLock

import pyarrow
from joblib import cpu_count, parallel_config
from joblib.parallel import ThreadingBackend
from threadpoolctl import ThreadpoolController

from dataset.errors import InputError
from recsys.core.parallel import progress
from shelfbridge.progress import tracked
from shelfbridge.watchdog import exit_with

_one_call_at_a_time = RLock()
"""The limits on threads hold for the whole process, and one call can use every core anyway."""


@contextmanager
def workers(
    jobs: int | None = None, scheduler: str | None = None, *, processes: bool = False
) -> Iterator[None]:
    """Threads suit tasks that spend their time in NumPy, and `processes` those that run Python."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    cores = min(jobs or cpu_count(), cpu_count())
    # BLAS rounds differently on several threads, and no result may depend on where it ran.
    with (
        _one_call_at_a_time,
        _libraries().limit(limits=1),
        warnings.catch_warnings(),
        ExitStack() as stack,
    ):
        warnings.filterwarnings("ignore", ".* adjusting the input task iterator")  # after Ctrl-C
        stack.callback(progress.reset, progress.set(tracked))
        stack.callback(pyarrow.set_cpu_count, pyarrow.cpu_count())
        pyarrow.set_cpu_count(cores)
        if scheduler:
            from shelfbridge.cluster import cluster  # Dask is an extra

            stack.enter_context(cluster(scheduler))
        elif processes:
            stack.enter_context(_processes(cores))
        else:
            stack.enter_context(parallel_config(_Threads(), n_jobs=cores))
        yield


class _Threads(ThreadingBackend):  # type: ignore[misc]
    """OpenMP's limit is set thread by thread, and no thread may outlive an interrupted map."""

    def start_call(self) -> None:
        self._pool = ThreadPool(self._n_jobs, partial(_libraries().limit, limits=1))

    def terminate(self) -> None:
        pool = self._pool
        super().terminate()
        if pool:
            pool.join()


def _libraries() -> ThreadpoolController:
    """Finding the loaded BLAS and OpenMP libraries is slow, and only an import can add one."""
    return _found_libraries(len(sys.modules))


@lru_cache(maxsize=1)
def _found_libraries(_modules: int) -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _processes(cores: int) -> Iterator[None]:
    try:
        with parallel_config(
            "loky",
            n_jobs=cores,
            inner_max_num_threads=1,
            max_nbytes=None,  # no read-only memory maps
            idle_worker_timeout=10,
            initializer=_follow_parent,
            initargs=(os.getpid(),),
        ):
            yield
    except BrokenExecutor as error:
        raise InputError("a worker died, perhaps for lack of memory; try fewer --jobs") from error


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to it, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with(parent)
