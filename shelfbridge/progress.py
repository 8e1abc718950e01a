"""Signs of life on a terminal, and silence in a pipe."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import length_hint
from threading import current_thread, main_thread

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TimeElapsedColumn

_display = Progress(
    SpinnerColumn(),
    "{task.description}",
    BarColumn(),
    TaskProgressColumn(),
    TimeElapsedColumn(),
    console=Console(stderr=True),
    transient=True,
    refresh_per_second=4,
    redirect_stdout=False,
)


@contextmanager
def working(description: str, steps: int | None = None) -> Iterator[Callable[[], None]]:
    """A line below those of the work that it is part of, and a way to advance it a step."""
    is_watched = _display.console.is_interactive and current_thread() is main_thread()
    if not is_watched or not description or steps == 0:
        yield lambda: None
        return
    line = _display.add_task(description, total=steps)
    _display.start()
    try:
        yield partial(_display.advance, line)
    finally:
        # Later lines end too: an error leaves that of a loop standing until it is collected.
        if line in _display.task_ids:
            for ended in _display.task_ids[_display.task_ids.index(line) :]:
                _display.remove_task(ended)
        if not _display.tasks:
            _display.stop()


def tracked[Step](
    steps: Iterable[Step], description: str, count: int | None = None
) -> Iterator[Step]:
    with working(description, count or length_hint(steps)) as advance:
        for step in steps:
            yield step
            advance()
