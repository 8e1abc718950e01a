"""Independent calls, on whichever joblib back end the caller has configured.

A call carries all that it reads, draws only from a generator of its own, and may run twice.
A parallel map within a worker runs there in sequence. Stages of work that share this process's
memory, and may have maps of their own, run `concurrently`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from operator import length_hint
from typing import Any

from joblib import Parallel, delayed, parallel_config

type Stage[Result] = Callable[[], Result]

progress: ContextVar[Callable[[Iterator[Any], str, int], Iterator[Any]]] = ContextVar(
    "progress", default=lambda results, label, total: results
)
"""Wraps the results of each map, so that whoever owns the terminal can count them."""

run_stages: ContextVar[Callable[[Stage[Any], Stage[Any]], tuple[Any, Any]]] = ContextVar(
    "run_stages", default=lambda main, background: (main(), background())
)
"""Set by whoever owns the cores. Without one, the stages take turns."""


def concurrently[Result, Other](
    main: Stage[Result], background: Stage[Other]
) -> tuple[Result, Other]:
    """Both results. `main` runs on this thread, and only its maps show progress or use a cluster.

    Neither stage may change what the other reads.
    """
    return run_stages.get()(main, background)


def parallel_map[Result](
    function: Callable[..., Result], *iterables: Iterable[Any], label: str = ""
) -> list[Result]:
    """`map`, in parallel.

    The iterables are consumed a few calls ahead of the workers, and perhaps on another thread.
    """
    results = dict(as_completed(function, *iterables, label=label))
    return [results[number] for number in range(len(results))]


def as_completed[Result](
    function: Callable[..., Result], *iterables: Iterable[Any], label: str = ""
) -> Iterator[tuple[int, Result]]:
    """As `parallel_map`, but each call's number and result as soon as it ends."""
    total = length_hint(iterables[0])
    rows = enumerate(zip(*iterables, strict=True))

    def next_row() -> Any:
        with parallel_config("sequential"):  # a back end serves one map at a time
            return next(rows, None)

    # A lone call runs on this thread, so that the maps within it get the cores.
    parallel = Parallel(1 if total == 1 else None, return_as="generator_unordered", batch_size=1)
    results = parallel(delayed(_numbered)(function, *row) for row in iter(next_row, None))
    return progress.get()(results, label, total)


def _numbered[Result](function: Callable[..., Result], number: int, row: Any) -> tuple[int, Result]:
    return number, function(*row)
