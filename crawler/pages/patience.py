"""A limit on the time that one page may take. A real one takes a hundredth of a second."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from crawler.pages.markup import UnreadableError

MAX_CPU_SECONDS = 10.0


class _OutOfTime(BaseException):
    """Not an `Exception`, which a forgiving parser on the way would swallow."""


def _give_up(*_signal: object) -> None:
    raise _OutOfTime


@contextmanager
def limited_time() -> Iterator[None]:
    """For code that does not await. Only a Unix process's main thread can be interrupted."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_CPU_SECONDS)
    try:
        yield
    except _OutOfTime:
        raise UnreadableError(f"takes more than {MAX_CPU_SECONDS:g} seconds to read") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
