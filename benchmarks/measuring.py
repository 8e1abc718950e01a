"""The time and memory that a call or a command takes."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = str(Path(__file__).parents[1])
"""This checkout. Any other `code` is also given as a PYTHONPATH."""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    """The peak of the largest process."""
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.cpu_seconds:6.1f} s CPU {self.gigabytes:5.2f} GB"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def of_command(*arguments: object, folder: Path | str | None = None, code: str = HERE) -> Usage:
    return of_python("-m", "shelfbridge", *arguments, folder=folder, code=code)


def of_python(*arguments: object, folder: Path | str | None = None, code: str = HERE) -> Usage:
    """Through a small parent process, because a child's peak memory starts from its parent's."""
    # -P keeps the modules beside this one from hiding those of the standard library.
    command = [sys.executable, "-P", __file__, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": code}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    *printed, figures = done.stdout.splitlines()
    return Usage(*json.loads(figures), printed="\n".join(printed))


if __name__ == "__main__":
    wall = seconds(subprocess.check_call, [sys.executable, *sys.argv[1:]])
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps([wall, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9]))
