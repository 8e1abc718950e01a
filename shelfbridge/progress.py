"""Signs of life on a terminal, and silence in a pipe."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Step = TypeVar("Step")

_console = Console(stderr=True)


def tracked(steps: Sequence[Step], description: str) -> Iterable[Step]:
    quiet = not _console.is_terminal or not steps
    return track(steps, description, console=_console, transient=True, disable=quiet)


@contextmanager
def working(description: str) -> Iterator[None]:
    with _console.status(description):
        yield
