"""Times of the related-items table beside implicit, of the commands, and of one basket.

python -m benchmarks.orders_speed table|commands|related [ORDERS] [--purchases N] [--older PATH]

Without ORDERS the history is made up, with one item for every 50 purchases.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from joblib import cpu_count
from scipy import sparse

from benchmarks.made_up_orders import long_tail
from benchmarks.measuring import of_command
from dataset.orders import Orders
from recsys.purchases.scores import SCORES
from shelfbridge.api.orders import load_orders
from shelfbridge.api.suggestions import load_suggester
from shelfbridge.parallel import workers

PEERS = "ItemItemRecommender", "CosineRecommender", "TFIDFRecommender", "BM25Recommender"


def table(source: pd.DataFrame | Path, repeats: int) -> None:
    """Both sides start from the same customers-by-items matrix, on the same number of threads."""
    from implicit import nearest_neighbours  # only this part needs the `bench` extra

    orders, threads = load_orders(source), cpu_count()
    matrix = sparse.csr_matrix(orders.counts, dtype=np.float64)
    _chi_square(_few(orders), 1)  # loads the compiled kernels
    print(f"{len(orders):,} purchases, {len(orders.items):,} items, {threads} threads")
    for top in (20, 100):
        jobs = {"chi-square": partial(_chi_square, orders, top)}
        for peer in PEERS:
            jobs[peer] = partial(_fit, getattr(nearest_neighbours, peer), top, threads, matrix)
        runs = [{name: _seconds(job) for name, job in jobs.items()} for _ in range(repeats)]
        best = {name: np.min([run[name] for run in runs], axis=0) for name in jobs}
        for name, (wall, cpu) in best.items():
            print(f"K={top:<4}{name:22}{wall:7.3f} s{cpu:8.3f} s CPU")
        wall, cpu = np.min([best[peer] for peer in PEERS], axis=0) / best["chi-square"]
        print(f"K={top:<4}{wall:.1f} times as fast as the fastest peer, {cpu:.1f} by CPU time")


def commands(source: pd.DataFrame | Path, only_related: bool, older: str | None) -> None:
    with TemporaryDirectory() as folder:
        orders, saved = Path(folder, "orders.csv"), Path(folder, "table.parquet")
        if isinstance(source, Path):
            orders = source.resolve()
        else:
            source.to_csv(orders, index=False)
        _command("related", orders, Path(folder, "out.csv"))
        if older:
            usage = of_command("related", orders, "--out", "out.csv", folder=folder, code=older)
            print(f"{'related, older version':38}{usage}", flush=True)
        if only_related:
            return
        for words in ("related --score chi-square", "suggest"):
            _command(words, orders, Path(folder, "out.csv"))
        _command("related --score regression --top 50", orders, saved)
        suggester = load_suggester(saved)
    rng = np.random.default_rng(0)
    drawn = rng.choice(
        len(suggester.items), (1_001, 5), p=suggester.demand / suggester.demand.sum()
    )
    baskets = suggester.items.to_numpy()[drawn].tolist()
    times = [1e3 * _seconds(partial(suggester.for_basket, basket))[0] for basket in baskets][1:]
    print(
        "a basket of five: median {:.2f} ms, 99% within {:.2f} ms".format(
            *np.percentile(times, [50, 99])
        )
    )


def _chi_square(orders: Orders, top: int) -> None:
    with workers():
        SCORES["chi-square"]().top_pairs(orders, top, None)


def _few(orders: Orders) -> Orders:
    return orders.subset(np.arange(len(orders)) < 100)


def _fit(peer: type, top: int, threads: int, matrix: sparse.csr_matrix) -> None:
    with warnings.catch_warnings(action="ignore"):
        peer(K=top, num_threads=threads).fit(matrix, show_progress=False)


def _seconds(job: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    return time.perf_counter() - wall, time.process_time() - cpu


def _command(words: str, orders: Path, out: Path) -> None:
    print(f"{words:38}{of_command(*words.split(), orders, '--out', out)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["table", "commands", "related"])
    parser.add_argument("orders", type=Path, nargs="?")
    parser.add_argument("--purchases", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--older", metavar="CHECKOUT", help="Time its `related` too")
    given = parser.parse_args()
    history = given.orders or long_tail(given.purchases, given.purchases // 50)
    if given.part == "table":
        table(history, given.repeats)
    else:
        commands(history, only_related=given.part == "related", older=given.older)
