"""CPU seconds of the researcher's functions, on one made-up category of each size.

    python -m benchmarks.evaluation [PRODUCTS...]

The user's method returns ready scores, ten for each left product, so only our share is timed.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

import shelfbridge
from benchmarks.generated import generated_shop
from dataset.catalogue import Catalogue

SIZES = (400, 4_000, 40_000)


class Noise:
    def score(self, left: Catalogue, right: Catalogue) -> sparse.coo_array:
        shape, rng = (len(left), len(right)), np.random.default_rng(0)
        return sparse.random_array(shape, density=10 / len(right), rng=rng)


def work(size: int, folder: Path) -> dict[str, Callable[[], object]]:
    shop, results = folder / "shop.parquet", folder / "results"
    shelfbridge.export(generated_shop(size, seed=5), out=shop)
    (graph,) = shelfbridge.load_graphs(shop).values()
    cut, once = shelfbridge.partition(graph), {"seeds": 1, "jobs": 1}
    return {
        "`load_graphs`": lambda: shelfbridge.load_graphs(shop),
        "`partition`, with its sides": lambda: repr(shelfbridge.partition(graph)),
        "`experiment`, own method": lambda: shelfbridge.experiment(
            shop, methods=Noise(), out=results, **once
        ),
        "`evaluate`, its saved links": lambda: shelfbridge.evaluate(
            results / "links.parquet", cut, rankings=results / "rankings.parquet"
        ),
        "`experiment`, `smoothed`": lambda: shelfbridge.experiment(
            shop, methods="smoothed", **once
        ),
        "`link`, own method": lambda: shelfbridge.link(cut.left, cut.right, method=Noise(), jobs=1),
    }


def cpu_seconds(size: int) -> dict[str, float]:
    seconds = {}
    with TemporaryDirectory() as folder:
        for name, call in work(size, Path(folder)).items():
            start = time.process_time()
            call()
            seconds[name] = time.process_time() - start
    return seconds


def main(sizes: list[int]) -> None:
    cpu_seconds(SIZES[0])  # the first calls also import
    columns = [cpu_seconds(size) for size in sizes]
    print(f"| Products | {' | '.join(f'{size:,}' for size in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:.2f}' for column in columns)} |")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:] or SIZES)))
