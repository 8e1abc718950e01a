"""Tasks on any `concurrent.futures` executor, be it of threads, processes or a cluster."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice

from recsys.core.parallel import Result, Task
from shelfbridge.progress import tracked

_SECONDS_BETWEEN_CHECKS = 2


@dataclass(frozen=True)
class Pool:
    executor: Executor
    size: int
    shares_memory: bool = False

    def __call__(
        self, tasks: Iterable[Task[Result]], count: int, label: str
    ) -> Iterator[tuple[int, Result]]:
        if count == 1 and self.shares_memory:
            # A lone task runs here, so that its own pieces get the pool.
            return enumerate(task() for task in tasks)
        return tracked(self._as_finished(tasks), label, count)

    def submit(self, task: Task[Result]) -> Future[Result]:
        return self.executor.submit(task)

    def check(self) -> None:
        """Raise if the tasks will never finish. A local executor tells that by itself."""

    def _as_finished(self, tasks: Iterable[Task[Result]]) -> Iterator[tuple[int, Result]]:
        """Few tasks wait at a time, since each holds its data."""
        waiting = enumerate(tasks)
        running: dict[Future[Result], int] = {}
        while True:
            for number, task in islice(waiting, 2 * self.size - len(running)):
                running[self.submit(task)] = number
            if not running:
                return
            done = wait(running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done
            if not done:
                self.check()
            for future in done:
                yield running.pop(future), future.result()
