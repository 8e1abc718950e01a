"""Where parallel maps run: on this machine's threads or processes, or on a Dask cluster."""

import os
import signal
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock

import pyarrow
from joblib import cpu_count, parallel_config

from dataset.errors import InputError
from recsys.core.parallel import progress, run_stages
from shelfbridge.cores import Cores
from shelfbridge.progress import tracked
from shelfbridge.watchdog import exit_with

_one_call_at_a_time = Lock()
"""The limits on threads hold for the whole process, and one call can use every core anyway."""
_cores: ContextVar[Cores | None] = ContextVar("cores", default=None)
_SWITCH_SECONDS = 0.0005
"""At Python's 0.005, a stage that runs Python starves another's many short calls to NumPy."""


@contextmanager
def workers(
    jobs: int | None = None, scheduler: str | None = None, *, processes: bool = False
) -> Iterator[None]:
    """Threads suit tasks that spend their time in NumPy, and `processes` those that run Python.

    Within another `workers`, the cores are that one's.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    with ExitStack() as stack:
        cores = _cores.get() or stack.enter_context(_claimed(min(jobs or cpu_count(), cpu_count())))
        # BLAS rounds differently on several threads, and no result may depend on where it ran.
        stack.enter_context(cores.thread_pools().limit(limits=1))
        if scheduler:
            from shelfbridge.cluster import cluster  # Dask is an extra

            stack.enter_context(cluster(scheduler))
        elif processes:
            stack.enter_context(_processes(cores.count))
        else:
            stack.enter_context(cores.threads())
        yield


@contextmanager
def _claimed(count: int) -> Iterator[Cores]:
    cores = Cores(count)
    with _one_call_at_a_time, warnings.catch_warnings(), ExitStack() as stack:
        warnings.filterwarnings("ignore", ".* adjusting the input task iterator")  # after Ctrl-C
        stack.callback(_cores.reset, _cores.set(cores))
        stack.callback(progress.reset, progress.set(tracked))
        stack.callback(pyarrow.set_cpu_count, pyarrow.cpu_count())
        pyarrow.set_cpu_count(count)
        stack.callback(run_stages.reset, run_stages.set(cores.run_stages))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
        yield cores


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
