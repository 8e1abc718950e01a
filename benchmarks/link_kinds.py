"""How well `link --kind` finds the links of one kind that a partition by brand removes.

    python -m benchmarks.link_kinds SUBSTITUTES ADD_ONS --ranker RANKER

The two catalogues hold the same products, one with "also viewed" links and one with add-on links.
They are merged, and the whole is partitioned. `any` is plain `link`, for comparison.
The categories are hidden, so that types are inferred from titles, or shown.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import shelfbridge
from benchmarks.link_accuracy import pooled_metrics
from dataset.catalogue import Catalogue
from dataset.graphs import only_kinds
from dataset.io.catalogues import read_catalogue
from recsys.evaluation.partition import Partition, partition_by_brand

LINK_KINDS = {"substitute": "also_viewed", "complement": "also_bought"}


def merged(substitutes: Catalogue, add_ons: Catalogue) -> Catalogue:
    shops = zip((substitutes, add_ons), LINK_KINDS.values(), strict=True)
    links = pd.concat([shop.links.assign(kind=kind) for shop, kind in shops])
    return replace(substitutes, links=links.sort_values("source", kind="stable", ignore_index=True))


def f1(links: pd.DataFrame, partition: Partition, kind: str) -> float:
    of_kind = replace(partition, whole=only_kinds(partition.whole, [LINK_KINDS[kind]]))
    return float(pooled_metrics([links], [of_kind])["f1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogues", type=Path, nargs=2)
    parser.add_argument("--kind", nargs="+", default=[*LINK_KINDS, "any"])
    parser.add_argument("--categories", nargs="+", default=["hidden", "shown"])
    parser.add_argument("--ranker", type=Path, help="by default, the shipped one")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE")
    options = parser.parse_args()
    shop = merged(*map(read_catalogue, options.catalogues))
    partitions = [partition_by_brand(shop, np.random.default_rng(seed)) for seed in options.seeds]
    parameters = dict(assignment.split("=") for assignment in options.set)

    def link(partition: Partition, kind: str, hidden: list[str]) -> pd.DataFrame:
        left, right = (s.to_frame().drop(columns=hidden) for s in (partition.left, partition.right))
        asked = None if kind == "any" else kind
        return shelfbridge.link(
            left, right, kind=asked, ranker=options.ranker, parameters=parameters, jobs=1
        )

    for categories in options.categories:
        for kind in options.kind:
            hidden = ["categories"] if categories == "hidden" else []
            found = [link(partition, kind, hidden) for partition in partitions]
            for truth in LINK_KINDS if kind == "any" else [kind]:
                scores = [f1(*both, truth) for both in zip(found, partitions, strict=True)]
                each = " ".join(f"{score:.3f}" for score in scores)
                label = f"categories {categories}, {kind}, against {LINK_KINDS[truth]}"
                print(f"{label:54}f1 {np.mean(scores):.3f}  (by seed: {each})", flush=True)


if __name__ == "__main__":
    main()
