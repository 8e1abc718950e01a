"""A number of cores, shared by concurrent stages and the threads of their maps."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import lru_cache, partial
from multiprocessing.pool import ThreadPool
from threading import Lock, Semaphore
from typing import Any

from joblib import parallel_config
from joblib.parallel import ThreadingBackend
from threadpoolctl import ThreadpoolController

from recsys.core.parallel import Stage


class Cores:
    """A thread holds a core while it works, and lends it while it waits for other threads.

    The thread that makes this object starts with one.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._free = Semaphore(count - 1)
        self._queue = Lock()
        self._failure: BaseException | None = None
        self._stages: list[None] = []  # a list, whose changes are atomic
        self._modules = len(sys.modules)

    def take(self) -> None:
        with self._queue:  # or a thread that has just given up a core would take it back
            self._free.acquire()

    def give(self) -> None:
        self._free.release()

    def run[Result](self, work: Stage[Result]) -> Result:
        self.take()
        try:
            if self._failure:
                raise CancelledError
            return work()
        finally:
            self.give()

    @contextmanager
    def threads(self) -> Iterator[None]:
        """Run this thread's maps on these cores."""
        with parallel_config(_Threads(self), n_jobs=self.count):
            yield

    def run_stages[Result, Other](
        self, main: Stage[Result], background: Stage[Other]
    ) -> tuple[Result, Other]:
        """If one fails or is interrupted, every other stage stops at its next task."""

        def on_its_thread() -> Other:
            with self._sharing_failure(), self.thread_pools().limit(limits=1), self.threads():
                return background()

        with self._with_another_stage(), ThreadPoolExecutor(1) as executor, self._sharing_failure():
            other = executor.submit(copy_context().run, self.run, on_its_thread)
            result = main()
            self.give()
            wait([other])
            self.take()
            return result, other.result()

    def thread_pools(self) -> ThreadpoolController:
        """The loaded BLAS and OpenMP libraries, which are slow to find. Only an import adds one.

        Looking for them while another thread loads a library can deadlock.
        """
        if not self._stages:
            self._modules = len(sys.modules)
        return _found_thread_pools(self._modules)

    @contextmanager
    def _sharing_failure(self) -> Iterator[None]:
        """The first failure is the one that every stage raises."""
        try:
            yield
        except BaseException as error:
            self._failure = self._failure or error
            self.give()  # another stage may need a core to learn of it
            if error is self._failure:
                raise
            raise self._failure from self._failure.__cause__

    @contextmanager
    def _with_another_stage(self) -> Iterator[None]:
        self.thread_pools()
        self._stages.append(None)
        try:
            yield
        finally:
            self._stages.pop()


class _Threads(ThreadingBackend):  # type: ignore[misc]
    """OpenMP's limit is set thread by thread, and no thread may outlive an interrupted map."""

    def __init__(self, cores: Cores) -> None:
        super().__init__()
        self._cores = cores

    def start_call(self) -> None:
        self._pool = ThreadPool(self._n_jobs, partial(self._cores.thread_pools().limit, limits=1))
        self._cores.give()

    def stop_call(self) -> None:
        self._cores.take()

    def submit(self, func: Stage[Any], callback: Callable[[Any], None] | None = None) -> Any:
        return super().submit(partial(self._cores.run, func), callback)

    def terminate(self) -> None:
        pool = self._pool
        super().terminate()
        if pool:
            pool.join()


@lru_cache(maxsize=1)
def _found_thread_pools(_modules: int) -> ThreadpoolController:
    return ThreadpoolController()
