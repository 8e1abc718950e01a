"""Signs of life on a terminal, and silence in a pipe."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import length_hint
from typing import TypeVar

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TaskProgressColumn,
    TimeElapsedColumn,
)

Step = TypeVar("Step")

_console = Console(stderr=True)
_display = Progress(
    SpinnerColumn(),
    "{task.description}",
    BarColumn(),
    TaskProgressColumn(),
    TimeElapsedColumn(),
    console=_console,
    transient=True,
    refresh_per_second=4,
    redirect_stdout=False,
    disable=not _console.is_terminal,
)


@contextmanager
def working(description: str, steps: int | None = None) -> Iterator[TaskID]:
    """A line of the display, below those of the work that it is part of. Also a decorator."""
    line = _display.add_task(description, total=steps, visible=bool(description) and steps != 0)
    _display.start()
    try:
        yield line
    finally:
        if len(_display.tasks) == 1 and _console.is_terminal:
            _display.stop()
        _display.remove_task(line)


def tracked(steps: Iterable[Step], description: str, count: int | None = None) -> Iterator[Step]:
    with working(description, count or length_hint(steps)) as line:
        for step in steps:
            yield step
            _display.advance(line)
