"""A real scheduler and two worker processes on loopback, each in a folder of its own."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.core.parallel import parallel_map
from shelfbridge.demo.products import made_up_products
from shelfbridge.parallel import workers
from tests.support.commands import error_of, succeeds, until
from tests.support.encoder import real_encoder
from tests.support.forked import running

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")

SHOP = Catalogue.from_products("made up", made_up_products(per_category=80)).to_frame()
OURS, THEIRS = SHOP[::2], SHOP[1::2]
IN_TILES = {"tile_size": 200, "cuts": 1}


@contextmanager
def running_cluster(tmp_path_factory, names):
    processes = []

    def start(*arguments):
        home = tmp_path_factory.mktemp("machine")
        # Neither the client's cache, nor a model, nor a hub to fetch one from.
        environment = os.environ | {
            "HF_HOME": str(home),
            "HF_HUB_OFFLINE": "1",
            "SHELFBRIDGE_CACHE": str(home),
        }
        command = ["dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        process, _ = stack.enter_context(running(*command, cwd=home, env=environment))
        processes.append(process)
        return home

    with ExitStack() as stack:
        card = start("scheduler", "--port", "0", "--scheduler-file", "card.json") / "card.json"
        until(lambda: card.exists() and card.read_text().strip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        for name in names:
            start("worker", address, "--name", name, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(names), 60)
            yield SimpleNamespace(address=address, client=client, processes=processes)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory, "ab") as started:
        yield started


def tasks_done(cluster):
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


@pytest.mark.parametrize(
    "options", [{"parameters": IN_TILES}, {"method": "latent"}, {"method": "content", "top": 3}]
)
def test_links_equal_the_local_ones(cluster, options):
    before = sum(tasks_done(cluster).values())
    remote = shelfbridge.link(OURS, THEIRS, scheduler=cluster.address, **options)
    assert sum(tasks_done(cluster).values()) > before
    for jobs in (1, 2):
        local = shelfbridge.link(OURS, THEIRS, jobs=jobs, **options)
        pd.testing.assert_frame_equal(remote, local, check_exact=True)


def test_a_method_in_a_file_that_workers_lack_runs_on_them(cluster, monkeypatch):
    Path("my_method.py").write_text(
        "import os\nimport numpy as np\n"
        "def noise(seed, *shape): return np.random.default_rng(seed).random(shape)\n"
        "class Mine:\n"
        "    def __init__(self, not_in): self.not_in = not_in\n"
        "    def score(self, left, right, seed):\n"
        "        assert os.getpid() != self.not_in\n"
        "        return noise(seed, len(left), len(right))\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    mine = import_module("my_method").Mine
    for run in (
        lambda method, **where: shelfbridge.link(OURS, THEIRS, method=method, top=2, **where),
        lambda method, **where: shelfbridge.experiment(
            SHOP[:80], methods=method, min_products=10, **where
        ),
    ):
        remote = run(mine(not_in=os.getpid()), scheduler=cluster.address)
        pd.testing.assert_frame_equal(remote, run(mine(not_in=None), jobs=1), check_exact=True)


def test_workers_need_no_encoder(cluster):
    options = {"methods": ["bridge"], "seeds": 1, "min_products": 10, "encoder": real_encoder()}
    remote = shelfbridge.experiment(SHOP[:80], scheduler=cluster.address, **options)
    pd.testing.assert_frame_equal(remote, shelfbridge.experiment(SHOP[:80], **options))


def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("shelfbridge.cluster.code_fingerprint", lambda: "edited")
    with pytest.raises(shelfbridge.InputError, match="another version"):
        shelfbridge.link(OURS, THEIRS, scheduler=cluster.address)


def test_an_experiment_writes_the_same_bytes_though_a_worker_is_killed(cluster):
    shelfbridge.export(SHOP, out="shop.csv")
    command = ["experiment", "shop.csv", "--min-products", 10, "--seeds", 1, "--set", "cuts=1"]
    command += ["--method", "bridge", "--method", "latent"]
    before = tasks_done(cluster)
    with ThreadPoolExecutor() as pool:
        run = pool.submit(succeeds, *command, "--out", "remote", "--scheduler", cluster.address)
        until(lambda: all(count > before[w] for w, count in tasks_done(cluster).items()))
        assert any(cluster.client.processing().values())
        cluster.processes[-1].kill()
        run.result()
    assert len(tasks_done(cluster)) == 1
    succeeds(*command, "--out", "local", "--jobs", 1)
    remote, local = (Path(folder, "manifest.json").read_text() for folder in ("remote", "local"))
    assert remote == local


@pytest.mark.parametrize(("victim", "cause"), [(0, "is lost"), (1, "no workers")])
def test_a_cluster_that_falls_apart_ends_the_run(tmp_path_factory, monkeypatch, victim, cause):
    monkeypatch.setattr("shelfbridge.cluster._SECONDS_FOR_A_WORKER", 1)
    monkeypatch.setattr("shelfbridge.cluster._SECONDS_TO_CONNECT", 2)
    with running_cluster(tmp_path_factory, "a") as small, ThreadPoolExecutor() as pool:
        options = {"methods": "latent", "seeds": 50, "min_products": 10, "scheduler": small.address}
        run = pool.submit(shelfbridge.experiment, SHOP, **options)
        until(lambda: any(tasks_done(small).values()))
        small.client.close()
        small.processes[victim].kill()
        with pytest.raises(shelfbridge.InputError, match=cause):
            run.result(60)


def test_a_task_that_kills_every_worker_is_explained(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with (
        running_cluster(tmp_path_factory, "a") as small,
        pytest.raises(shelfbridge.InputError, match="give them more memory"),
        workers(scheduler=small.address),
    ):
        parallel_map(os._exit, [1])


def test_an_address_that_is_none_is_named():
    shelfbridge.export(OURS, out="shop.csv")
    message = error_of("link", "shop.csv", "shop.csv", "--scheduler", "pigeon://127.0.0.1:1")
    assert "no Dask scheduler answers at pigeon://" in message
