"""How well `shelfbridge.link` finds the links that a partition by brand removes.

    python -m benchmarks.link_accuracy CATALOGUE --method bridge smoothed --ranker RANKER

Partitions, seeds and metrics are those of `shelfbridge experiment`, so the two agree. This goes
through `link` itself, and adds shops that show no links. For a held-out figure, RANKER must not
have seen CATALOGUE; `benchmarks.rankers` trains such rankers.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

import shelfbridge
from dataset.catalogue import Catalogue
from dataset.graph_rules import GraphRules
from dataset.graphs import build_graphs
from dataset.io.catalogues import read_catalogue
from recsys.evaluation.metrics import METRICS, PAPER_METRICS, TOP
from recsys.evaluation.partition import Partition

Linker = Callable[..., pd.DataFrame]
"""`(left, right, seed=, top=None)` to `left_id`, `right_id` and `score`, best first."""

WITHHELD = {"none": (False, False), "right": (False, True), "both": (True, True)}


def linker(method: str, ranker: Path | None) -> Linker:
    def link(left: Catalogue, right: Catalogue, **options: int) -> pd.DataFrame:
        return shelfbridge.link(left, right, method=method, ranker=ranker, jobs=1, **options)

    return link


def category_partitions(catalogue: Catalogue, seed: int) -> list[Partition]:
    graphs = build_graphs(catalogue, GraphRules()).graphs
    return [shelfbridge.partition(graph, seed) for graph in graphs]


def visible_sides(partition: Partition, withhold: str) -> list[Catalogue]:
    sides = zip((partition.left, partition.right), WITHHELD[withhold], strict=True)
    return [replace(side, links=side.links[:0]) if hidden else side for side, hidden in sides]


def pooled_metrics(
    links: Sequence[pd.DataFrame],
    partitions: list[Partition],
    rankings: Sequence[pd.DataFrame] | None = None,
) -> pd.Series:
    """Counts are added up over the partitions, and then divided."""
    return shelfbridge.evaluate(links, partitions, rankings=rankings)[METRICS].iloc[0]


def evaluate(link: Linker, partitions: list[Partition], withhold: str = "none") -> pd.Series:
    """One seed's metrics. Withheld links still count as edges for 2-F1, and leave out nDCG."""
    links = [link(*visible_sides(p, withhold)) for p in partitions]
    if withhold != "none":
        return pooled_metrics(links, partitions)[PAPER_METRICS]
    return pooled_metrics(links, partitions, [link(p.left, p.right, top=TOP) for p in partitions])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--method", nargs="+", default=["bridge", "smoothed"])
    parser.add_argument("--ranker", type=Path, help="by default, the shipped one")
    parser.add_argument("--withhold", choices=WITHHELD, default="none", help="whose links to hide")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument(
        "--directed",
        action="store_true",
        help="also nDCG@10 of the lost links that start at the left product",
    )
    options = parser.parse_args()
    catalogue = read_catalogue(options.catalogue)
    partitions = {seed: category_partitions(catalogue, seed) for seed in options.seeds}
    for method in options.method:
        link = linker(method, options.ranker)
        by_seed = pd.DataFrame(
            evaluate(partial(link, seed=seed), partitions[seed], options.withhold)
            for seed in options.seeds
        )
        means = by_seed.mean().filter(["f1", "f1_2", "ndcg", *["ndcg_directed"] * options.directed])
        figures = "  ".join(f"{name} {mean:.3f}" for name, mean in means.items())
        each = " ".join(f"{f1:.3f}" for f1 in by_seed["f1"])
        print(f"{method:14}{figures}  (f1 by seed: {each})", flush=True)


if __name__ == "__main__":
    main()
