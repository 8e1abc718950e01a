"""Time the methods on one made-up category, beside the tests' dense transcription of the report.

python -m benchmarks.methods [PRODUCTS]
"""

import sys
import time
from collections.abc import Callable

import numpy as np

from benchmarks.generated import generated_shop
from recsys.methods import RECOMMENDERS
from recsys.partition import partition_by_brand
from tests.support import dense_report as dense


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(size: int) -> None:
    cut = partition_by_brand(generated_shop(size, seed=0), np.random.default_rng(0))
    literal = {
        "content": dense.content_similarity,
        "neighborhood": dense.neighborhood_score,
        "latent": dense.latent_distances,
    }
    for name, method in RECOMMENDERS.items():
        ours = seconds(method().choose, cut.left, cut.right)
        line = f"{name:14}{ours:7.2f} s"
        if name in literal:
            theirs = seconds(literal[name], cut.left, cut.right)
            line += f"   dense {theirs:6.1f} s   {theirs / ours:.0f}×"
        print(line, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3500)
