"""The installed commands, run as a user runs them."""

import subprocess
import sys
import time
from pathlib import Path

from tests.support.forked import forked

BIN = Path(sys.executable).parent


def run(program, *arguments, **options):
    command = [BIN / program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def succeeds(*arguments):
    done = forked("shelfbridge", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def error_of(*arguments):
    """The one line with which a command fails."""
    done = forked("shelfbridge", *arguments)
    assert done.returncode == 1, done.stderr
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
