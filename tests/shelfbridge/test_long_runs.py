"""Watching, interrupting and resuming."""

import os
import pty
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Barrier, get_ident

import pandas as pd
import psutil
import pyarrow
import pytest
from joblib import cpu_count
from threadpoolctl import threadpool_info

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.core.parallel import parallel_map
from shelfbridge.demo.products import made_up_products
from shelfbridge.parallel import workers
from tests.support.commands import BIN, succeeds, until

SHOP = Catalogue.from_products("made up", made_up_products(per_category=60)).to_frame()
EXPERIMENT = ["experiment", "shop.csv", "--min-products=10", "--seeds=2", "--set=cuts=0"]
EXPERIMENT += ["--method=bridge", "--method=latent"]
LINK = ["link", "shop.csv", "shop.csv", "--set=tile_size=200"]
needs_two_cores = pytest.mark.skipif(cpu_count() < 2, reason="one core runs everything in turn")


@pytest.fixture(autouse=True)
def shop_file():
    shelfbridge.export(SHOP, out="shop.csv")


def started(*arguments, **streams):
    return subprocess.Popen([BIN / "shelfbridge", *arguments], start_new_session=True, **streams)


def finished_trials():
    return list(Path("cache").glob("experiment-*/[0-9]*-rankings.parquet"))


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_experiment_leaves_nothing_and_resumes(interruption):
    run = started(*EXPERIMENT, "--out=results", stderr=subprocess.PIPE, text=True)
    until(finished_trials)
    helpers = psutil.Process(run.pid).children(recursive=True)
    (os.killpg if interruption == signal.SIGINT else os.kill)(run.pid, interruption)
    assert "Traceback" not in run.communicate(timeout=60)[1]
    until(lambda: all(not p.is_running() or p.status() == "zombie" for p in helpers))
    assert run.returncode != 0
    assert sorted(path.name for path in Path().iterdir()) == ["cache", "shop.csv"]

    kept = len(finished_trials())
    assert "Resuming" not in succeeds(*EXPERIMENT, "--seeds=1", "--jobs=1").stderr
    assert f"Resuming: {kept} of 10" in succeeds(*EXPERIMENT, "--out=results").stderr
    assert not finished_trials()
    if interruption == signal.SIGINT:
        succeeds(*EXPERIMENT, "--out=unbroken", "--jobs=1")
        resumed, unbroken = (Path(f, "manifest.json").read_text() for f in ("results", "unbroken"))
        assert resumed == unbroken


def on_a_terminal(*arguments, interrupt_at=None):
    ours, theirs = pty.openpty()
    run = started(
        *arguments, stderr=theirs, stdout=subprocess.PIPE, env=os.environ | {"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while more := os.read(ours, 4096):
            shown += more
            if interrupt_at and interrupt_at in shown:
                interrupt_at = run.send_signal(signal.SIGINT)
    os.close(ours)
    return shown.decode(), run.communicate()[0].decode(), run.returncode


def test_progress_shows_on_a_terminal_and_not_in_a_pipe():
    shown, printed, _ = on_a_terminal(*LINK, "--out=links.csv")
    assert all(line in shown for line in ("Linking", "Learning", "Scoring"))
    piped = succeeds(*LINK, "--out=links.csv")
    assert (piped.stdout, piped.stderr) == (printed, "")


def test_an_interrupted_link_keeps_the_old_file_and_gives_the_cursor_back():
    Path("links.csv").write_text("yesterday's")
    shown, _, exit_code = on_a_terminal(*LINK, "--out=links.csv", interrupt_at=b"Learning")
    assert exit_code == 130
    assert Path("links.csv").read_text() == "yesterday's"
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l")
    assert "Traceback" not in shown


def test_jobs_must_be_positive():
    with pytest.raises(shelfbridge.InputError, match="jobs must be 1 or more"):
        shelfbridge.link(SHOP, pd.DataFrame(SHOP), jobs=0)


def test_calls_from_several_threads_agree_and_leave_blas_as_it_was():
    def links(size):
        return shelfbridge.link(SHOP[:size:2], SHOP[1:size:2], parameters={"cuts": 1})

    alone, before = links(300), threadpool_info()
    with ThreadPoolExecutor() as pool:
        *_, together = pool.map(links, [20, 100, 300])
    pd.testing.assert_frame_equal(together, alone, check_exact=True)
    assert threadpool_info() == before


def test_jobs_limits_every_pool_of_threads_and_nothing_nests():
    def in_a_task(_):
        inner = parallel_map(lambda _: get_ident(), range(4))
        return set(inner) == {get_ident()}, {pool["num_threads"] for pool in threadpool_info()}

    before = pyarrow.cpu_count()
    with workers(1):
        assert pyarrow.cpu_count() == 1
        assert set(parallel_map(lambda _: get_ident(), range(4))) == {get_ident()}
    assert pyarrow.cpu_count() == before
    for processes in (False, True):
        with workers(2, processes=processes):
            assert parallel_map(in_a_task, range(3)) == [(True, {1})] * 3


@needs_two_cores
def test_the_maps_within_a_lone_task_get_the_cores():
    both = Barrier(2, timeout=30)
    with workers(2):
        (arrivals,) = parallel_map(lambda _: parallel_map(lambda _: both.wait(), "ab"), [0])
    assert sorted(arrivals) == [0, 1]


def test_arguments_are_made_only_a_few_calls_ahead_and_may_use_a_map():
    done = []
    ahead = (number - len(done) + sum(parallel_map(abs, [0, 0])) for number in range(50))
    with workers(2):
        parallel_map(done.append, ahead)
    assert len(done) == 50
    assert max(done) <= 8


@needs_two_cores
def test_a_worker_process_that_dies_is_explained():
    with pytest.raises(shelfbridge.InputError, match="a worker died"), workers(2, processes=True):
        parallel_map(os._exit, [1, 1])
