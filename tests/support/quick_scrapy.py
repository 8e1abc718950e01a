"""The `scrapy` command in a process of its own, without the two seconds that its imports take."""

import multiprocessing
import os
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from tests.support.places import ROOT

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["pytest", "scrapy.cmdline", "alembic.command", "crawler.pipeline", "crawler.spiders.shop"]
)


def scrapy(*arguments):
    with TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "err")
        process = _FORKS.Process(target=_execute, args=(arguments, dict(os.environ), streams))
        process.start()
        process.join(300)
        process.kill()
        return CompletedProcess(arguments, process.exitcode, *(s.read_text() for s in streams))


def _execute(arguments, environment, streams):
    from scrapy.cmdline import execute

    os.environ.update(environment)
    os.chdir(ROOT)
    for descriptor, stream in enumerate(streams, start=1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), descriptor)
    execute(["scrapy", *arguments])
