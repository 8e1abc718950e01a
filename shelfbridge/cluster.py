"""A Dask cluster as a pool. Tasks carry their data, so its workers need no file or model."""

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from dataset.errors import InputError
from recsys.tasks import Result, Task
from shelfbridge.fingerprint import code_fingerprint
from shelfbridge.pool import Pool

try:
    import cloudpickle
    from distributed import Client, KilledWorker
except ImportError as error:
    raise InputError("--scheduler needs Dask: pip install '.[dask]'") from error

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60


class _Cluster(Pool):
    def submit(self, task: Task[Result]) -> Future[Result]:
        # The scheduler keeps data that comes inside a task, and sends it again if a worker dies.
        # Data that is scattered, as Dask advises here, would die with the worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.executor.submit(partial(_run, cloudpickle.dumps(task), code_fingerprint()))


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            raise InputError(f"the Dask scheduler at {address} has no workers") from error
        try:
            yield _Cluster(client.get_executor(pure=False), sum(client.nthreads().values()))
        except KilledWorker as error:
            raise InputError("one task killed several workers; give them more memory") from error
        except CancelledError as error:
            raise InputError(f"the Dask scheduler at {address} gave up the work") from error


def _run(pickled_task: bytes, fingerprint: str) -> Any:
    """The task is unpickled after the check, since other code might not know its classes."""
    if fingerprint != code_fingerprint():
        raise InputError("a worker runs another version of Shelfbridge; install this one there")
    task = cloudpickle.loads(pickled_task)
    threadpool_limits(limits=1)
    return task()
