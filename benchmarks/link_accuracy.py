"""How well `shelfbridge.link` finds the links that a partition by brand removes.

    python -m benchmarks.link_accuracy CATALOGUE --method bridge smoothed --ranker RANKER

Partitions, seeds and averaging are those of `shelfbridge experiment`, so the two agree. This adds
nDCG@10, shops that show no links, and the Smoothed baseline. For a held-out figure, RANKER must not
have seen CATALOGUE; `benchmarks.rankers` trains such rankers.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import shelfbridge
from benchmarks.baselines import smoothed_links
from dataset.catalogue import Catalogue
from dataset.graph_rules import GraphRules
from dataset.graphs import build_graphs
from dataset.io.catalogues import read_catalogue
from recsys.evaluation.metrics import count_hits, metrics_from
from recsys.evaluation.partition import Partition, partition_by_brand

Linker = Callable[..., pd.DataFrame]
"""`(left, right, seed=, top=None)` to `left_id`, `right_id` and `score`, best first."""

TOP = 10
WITHHELD = {"none": (False, False), "right": (False, True), "both": (True, True)}


def linker(method: str, ranker: Path | None) -> Linker:
    def link(left: Catalogue, right: Catalogue, **options: int) -> pd.DataFrame:
        if method == "smoothed":
            return smoothed_links(left, right, options.get("top"))
        frames = left.to_frame(), right.to_frame()
        return shelfbridge.link(*frames, method=method, ranker=ranker, jobs=1, **options)

    return link


def category_partitions(catalogue: Catalogue, seed: int) -> list[Partition]:
    graphs = build_graphs(catalogue, GraphRules()).graphs
    return [partition_by_brand(graph, np.random.default_rng(seed)) for graph in graphs]


def visible_sides(partition: Partition, withhold: str) -> list[Catalogue]:
    sides = zip((partition.left, partition.right), WITHHELD[withhold], strict=True)
    return [replace(side, links=side.links[:0]) if hidden else side for side, hidden in sides]


def as_matrix(links: pd.DataFrame, values: np.ndarray, partition: Partition) -> sparse.csr_array:
    cells = partition.left.rows_of(links["left_id"]), partition.right.rows_of(links["right_id"])
    return sparse.csr_array((values, cells), partition.lost.shape)


def pooled_metrics(predictions: Sequence[pd.DataFrame], partitions: list[Partition]) -> pd.Series:
    """Counts are added up over the partitions, and then divided."""
    counts = pd.DataFrame(
        count_hits(as_matrix(links, np.ones(len(links)), partition), partition)
        for links, partition in zip(predictions, partitions, strict=True)
    )
    return metrics_from(counts.sum().to_frame().T).iloc[0]


def ndcg(ranked: pd.DataFrame, partition: Partition) -> np.ndarray:
    """nDCG@`TOP` of each left product that lost a link."""
    discounts = 1 / np.log2(np.arange(TOP) + 2)
    positions = ranked.groupby("left_id").cumcount().to_numpy()
    dcg = as_matrix(ranked, discounts[positions], partition).multiply(partition.lost).sum(axis=1)
    relevant = partition.lost.count_nonzero(axis=1).clip(max=TOP)
    return dcg[relevant > 0] / discounts.cumsum()[relevant[relevant > 0] - 1]


def evaluate(link: Linker, partitions: list[Partition], withhold: str = "none") -> pd.Series:
    """One seed's metrics. Withheld links still count as edges for 2-F1."""
    metrics = pooled_metrics([link(*visible_sides(p, withhold)) for p in partitions], partitions)
    if withhold == "none":
        gains = [ndcg(link(p.left, p.right, top=TOP), p) for p in partitions]
        metrics["ndcg"] = np.concatenate(gains).mean()
    return metrics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--method", nargs="+", default=["bridge", "smoothed"])
    parser.add_argument("--ranker", type=Path, help="by default, the shipped one")
    parser.add_argument("--withhold", choices=WITHHELD, default="none", help="whose links to hide")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    catalogue = read_catalogue(options.catalogue)
    partitions = {seed: category_partitions(catalogue, seed) for seed in options.seeds}
    for method in options.method:
        link = linker(method, options.ranker)
        by_seed = pd.DataFrame(
            evaluate(partial(link, seed=seed), partitions[seed], options.withhold)
            for seed in options.seeds
        )
        means = by_seed.mean().filter(["f1", "f1_2", "ndcg"])
        figures = "  ".join(f"{name} {mean:.3f}" for name, mean in means.items())
        each = " ".join(f"{f1:.3f}" for f1 in by_seed["f1"])
        print(f"{method:14}{figures}  (f1 by seed: {each})", flush=True)


if __name__ == "__main__":
    main()
