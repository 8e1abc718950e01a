"""Stages that run side by side, within the cores that `--jobs` allows."""

import threading
import time
from itertools import accumulate

import pytest

from recsys.core.parallel import concurrently, parallel_map
from shelfbridge import parallel
from shelfbridge.parallel import workers


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 4)


def test_two_stages_run_at_once_and_may_ask_for_workers():
    both = threading.Barrier(2, timeout=30)

    def stage(numbers):
        with workers(2):
            both.wait()
            return parallel_map(abs, numbers)

    with workers(2):
        assert concurrently(lambda: stage([-1, -2]), lambda: stage([-3, -4])) == ([1, 2], [3, 4])


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_stages_and_their_maps_share_the_jobs(jobs):
    changes = []

    def work(_=None):
        changes.append(1)
        time.sleep(0.002)
        changes.append(-1)

    def stage():
        return work(), parallel_map(work, range(8)), work()

    def pair():
        return concurrently(stage, stage)

    with workers(jobs):
        concurrently(pair, pair)
    assert len(changes) == 80
    assert max(accumulate(changes)) <= jobs


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_failure_stops_the_other_stage_and_leaves_no_thread(error):
    started, threads = threading.Event(), threading.active_count()

    def fail():
        started.wait(30)
        raise error

    def endless():
        parallel_map(lambda _: started.set(), iter(int, 1))

    with pytest.raises(error), workers(2):
        concurrently(fail, endless)
    assert threading.active_count() == threads


def test_a_failure_in_a_background_stage_is_the_one_raised():
    def endless():
        parallel_map(abs, iter(int, 1))

    with pytest.raises(ZeroDivisionError), workers(2):
        concurrently(endless, lambda: 1 / 0)
