"""Child processes that do not outlive their parent, on any system.

`python -m shelfbridge.watchdog PID MODULE ARGUMENTS...` runs a module in that way.
"""

import os
import runpy
import sys
from contextlib import suppress
from threading import Thread
from time import sleep

import psutil

_SECONDS_BETWEEN_CHECKS = 0.1


def exit_with(parent: int) -> None:
    """Windows never changes `getppid`, and hangs in NumPy's import while a pipe is being read."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    exit_with(int(sys.argv.pop(1)))
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
