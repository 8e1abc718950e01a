"""A Dask cluster as a pool. Tasks carry their data, so its workers need no file or model."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from dataset.errors import InputError
from recsys.core.parallel import Result, Task
from shelfbridge.fingerprint import code_fingerprint
from shelfbridge.pool import Pool

try:
    import cloudpickle
    from distributed import Client, KilledWorker
    from distributed.utils import silence_logging_cmgr
except ImportError as error:
    raise InputError("--scheduler needs Dask: pip install distributed") from error

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60


@dataclass(frozen=True)
class _Cluster(Pool):
    client: Client = field(kw_only=True)

    def check(self) -> None:
        _wait_for_a_worker(self.client)

    def submit(self, task: Task[Result]) -> Future[Result]:
        # The scheduler keeps data that comes inside a task, and sends it again if a worker dies.
        # Data that is scattered, as Dask advises here, would die with the worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.executor.submit(partial(_run, cloudpickle.dumps(task), code_fingerprint()))


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    # Dask logs tracebacks of the failures that are explained here.
    with silence_logging_cmgr(logging.CRITICAL + 1), _connected(address) as client:
        try:
            _wait_for_a_worker(client)
            threads = sum(client.nthreads().values())
            yield _Cluster(client.get_executor(pure=False), max(threads, 1), client=client)
        except KilledWorker as error:
            raise InputError("one task killed several workers; give them more memory") from error
        except Exception as error:  # which one Dask raises depends on the moment
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError(
                f"the connection to the Dask scheduler at {address} is lost"
            ) from error


def _connected(address: str) -> Client:
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error


def _wait_for_a_worker(client: Client) -> None:
    try:
        client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise InputError("the Dask scheduler has no workers") from error


def _run(pickled_task: bytes, fingerprint: str) -> Any:
    """The task is unpickled after the check, since other code might not know its classes."""
    if fingerprint != code_fingerprint():
        raise InputError("a worker runs another version of Shelfbridge; install this one there")
    task = cloudpickle.loads(pickled_task)
    threadpool_limits(limits=1)
    return task()
