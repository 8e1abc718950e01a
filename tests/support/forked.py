"""A command in a process of its own, without the seconds that its imports take.

All such processes share a hash seed. `commands.run` starts a new interpreter.
"""

import multiprocessing
import os
import sys
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from tests.support.places import ROOT

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.support.preloaded"])
_SCRIPTS = entry_points(group="console_scripts")


@contextmanager
def running(program, *arguments, cwd=None, env=os.environ):
    """The process, which is killed on leaving, and the files of its two streams."""
    with TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "err")
        setting = dict(env), cwd or Path.cwd(), streams
        process = _FORKS.Process(target=_execute, args=([program, *map(str, arguments)], *setting))
        process.start()
        try:
            yield process, streams
        finally:
            process.kill()
            process.join()


def forked(*command, cwd=None):
    with running(*command, cwd=cwd) as (process, streams):
        process.join(300)
        return CompletedProcess(command, process.exitcode, *(s.read_text("utf-8") for s in streams))


def scrapy(*arguments):
    return forked("scrapy", *arguments, cwd=ROOT)


def _execute(command, environment, folder, streams):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for descriptor, stream in enumerate(streams, start=1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = command
    _SCRIPTS[command[0]].load()()
