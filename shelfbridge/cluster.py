"""joblib on a Dask cluster. Tasks carry their data, so its workers need no file or model."""

import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

from joblib import parallel_config
from threadpoolctl import threadpool_limits

from dataset.errors import InputError
from shelfbridge.fingerprint import code_fingerprint

try:
    import cloudpickle
    from distributed import Client, KilledWorker
    from distributed.utils import silence_logging_cmgr
    from joblib._dask import DaskDistributedBackend
except ImportError as error:
    raise InputError("--scheduler needs Dask: pip install distributed") from error

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60


@contextmanager
def cluster(address: str) -> Iterator[None]:
    warnings.filterwarnings("ignore", "Sending large graph")  # see `submit`
    # Dask logs tracebacks of the failures that are explained here.
    with silence_logging_cmgr(logging.CRITICAL + 1), _connected(address) as client:
        try:
            _wait_for_a_worker(client)
            with parallel_config(_FaultTolerantBackend(client=client)):
                yield
        except KilledWorker as error:
            raise InputError("one task killed several workers; give them more memory") from error
        except Exception as error:  # which one Dask raises depends on the moment
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError(f"the Dask scheduler at {address} is lost") from error


class _FaultTolerantBackend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's own loses data with a worker, and waits for ever for a task that Dask gave up."""

    def start_call(self) -> None:
        super().start_call()
        self._waiting: set[Future[Any]] = set()
        self._ended = Event()
        Thread(target=self._watch, args=[self._ended], daemon=True).start()

    def terminate(self) -> None:
        self._ended.set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(sum(self.client.nthreads().values()), 2)  # with 1, joblib would run tasks here

    def get_nested_backend(self) -> tuple[str, None]:
        return "sequential", None

    def submit(self, batch: Any, callback: Callable[[Future[Any]], None]) -> Future[Any]:
        # Bytes are not scattered: the scheduler keeps them, and sends them again if a worker dies.
        batch.items = [(_run, (cloudpickle.dumps(batch), code_fingerprint()), {})]
        future = super().submit(batch, lambda result: None)
        future.add_done_callback(callback)
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        if isinstance(result := future.result(), CancelledError):
            raise result
        return super().retrieve_result_callback(result)[0]

    def _watch(self, ended: Event) -> None:
        """Fail the map once no worker or scheduler is left to run it."""
        while not ended.wait(1):
            try:
                _wait_for_a_worker(self.client)
            except Exception as error:
                with suppress(KeyError, InvalidStateError):  # its last task has just ended
                    self._waiting.pop().set_exception(error)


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


def _run(pickled_batch: bytes, fingerprint: str) -> Any:
    """The batch is unpickled after the check, since other code might not know its classes."""
    if fingerprint != code_fingerprint():
        raise InputError("a worker runs another version of Shelfbridge; install this one there")
    batch = cloudpickle.loads(pickled_batch)
    threadpool_limits(1)
    return batch()
