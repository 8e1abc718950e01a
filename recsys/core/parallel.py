"""Work in independent pieces. Whoever calls a method decides where the pieces run.

Like joblib's back end, that choice is ambient, so that no method has a parameter for it. It does
not reach into a worker: what a task spreads runs there in turn.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from operator import length_hint
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")
Task = Callable[[], Result]
"""It carries all that it reads, draws only from a generator of its own, and may run twice."""


class Workers(Protocol):
    def __call__(
        self, tasks: Iterable[Task[Result]], count: int, label: str
    ) -> Iterator[tuple[int, Result]]:
        """Each task's number and result, as it finishes. `tasks` is drawn on only as needed."""


_workers: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def using(workers: Workers | None) -> Iterator[None]:
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


def as_finished(
    tasks: Iterable[Task[Result]], count: int, label: str = ""
) -> Iterator[tuple[int, Result]]:
    workers = _workers.get()
    return workers(tasks, count, label) if workers else enumerate(task() for task in tasks)


def parallel_map(
    function: Callable[..., Result],
    *iterables: Iterable[Any],
    label: str = "",
    total: int | None = None,
) -> list[Result]:
    """`map`, in parallel. `total` is the number of calls, if the first iterable has no length."""
    tasks = (partial(function, *arguments) for arguments in zip(*iterables, strict=True))
    count = length_hint(iterables[0]) if total is None else total
    results = dict(as_finished(tasks, count, label))
    return [results[number] for number in range(count)]
