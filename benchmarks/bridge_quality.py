"""What each part of `bridge` adds, and how it fares when a signal is missing.

    python -m benchmarks.bridge_quality CATALOGUE RANKER

RANKER should be one that has not seen CATALOGUE; `benchmarks.rankers` trains those.
"""

import string
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.graph_rules import GraphRules
from dataset.graphs import build_graphs
from dataset.io.catalogues import read_catalogue
from recsys.core.arrays import Ints
from recsys.core.pairs import best_in_blocks
from recsys.core.recommender import PerProductRecommender, Picker, Recommender
from recsys.evaluation.metrics import count_hits, metrics_from
from recsys.evaluation.partition import Partition, partition_by_brand
from recsys.methods.bridge.corpus import Encoder
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.recommender import Bridge
from recsys.methods.neighborhood import Neighborhood
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.encoding.encoder import CachedEncoder
from shelfbridge.parallel import workers

Change = Callable[[Catalogue], Catalogue]
_CYRILLIC = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопярстувшжыз")


class NearestEmbeddings(PerProductRecommender, arbitrary_types_allowed=True):
    """The obvious modern alternative: each product's two nearest by sentence embedding."""

    encoder: Encoder

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), 2)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = (self.encoder(list(shop.text.str.strip())) for shop in (left, right))
        return (
            lambda quotas: best_in_blocks(lambda rows: ours[rows] @ theirs.T, len(theirs), quotas),
            lambda quotas: best_in_blocks(lambda rows: theirs[rows] @ ours.T, len(ours), quotas),
        )


def score(method: Recommender, cuts: list[Partition], change: Change = lambda shop: shop) -> str:
    counts = []
    for cut in cuts:
        links = method.choose(change(cut.left), change(cut.right))
        cells = cut.left.rows_of(links["left_id"]), cut.right.rows_of(links["right_id"])
        counts.append(count_hits(sparse.csr_array((links["score"], cells), cut.lost.shape), cut))
    pooled = metrics_from(pd.DataFrame(counts).sum().to_frame().T).iloc[0]
    return f"F1 {pooled['f1']:.3f}  2-F1 {pooled['f1_2']:.3f}"


def blank(column: str) -> Change:
    return lambda shop: replace(shop, products=shop.products.assign(**{column: ""}))


def enciphered(shop: Catalogue) -> Catalogue:
    """A made-up language: no stemmer, stop list or encoder knows these words."""
    columns = ("title", "description", "brand")
    texts = {name: shop.products[name].str.lower().str.translate(_CYRILLIC) for name in columns}
    return replace(shop, products=shop.products.assign(**texts))


def few_against_many(cut: Partition, rng: np.random.Generator) -> Partition:
    keep = cut.on_right.copy()
    keep[rng.choice(np.flatnonzero(~cut.on_right), 20, replace=False)] = True
    return Partition(cut.whole.subset(keep), cut.on_right[keep])


def main(path: Path, ranker: Path) -> None:
    rng, encoder = np.random.default_rng(0), CachedEncoder(DEFAULT_ENCODER)
    bridge = Bridge(encoder=encoder, ranker=Ranker.from_bytes(ranker.read_bytes()))
    offline = bridge.model_copy(update={"encoder": None})
    shop = read_catalogue(path)
    graphs = build_graphs(shop, GraphRules()).graphs
    cuts = [partition_by_brand(graph, np.random.default_rng(0)) for graph in graphs]
    for name, method in {
        "bridge": bridge,
        "without the encoder": offline,
        "without lessons": bridge.model_copy(update={"cuts": 0}),
        "without spread": bridge.model_copy(update={"spread": 0}),
        "nearest embeddings": NearestEmbeddings(encoder=encoder),
        "neighborhood": Neighborhood(),
    }.items():
        print(f"{name:24}{score(method, cuts)}", flush=True)

    wholes = [partition_by_brand(shop, np.random.default_rng(seed)) for seed in range(3)]
    for name, (method, *case) in {
        "no brands": (bridge, cuts, blank("brand")),
        "no descriptions": (bridge, cuts, blank("description")),
        "enciphered, no encoder": (offline, cuts, enciphered),
        "20 against the rest": (bridge, [few_against_many(whole, rng) for whole in wholes]),
        "whole, in tiles": (bridge, wholes),
        "whole, in one": (bridge.model_copy(update={"tile_size": len(shop)}), wholes),
    }.items():
        print(
            f"{name:24}{score(method, *case)}  neighborhood {score(Neighborhood(), *case)}",
            flush=True,
        )


if __name__ == "__main__":
    with workers():
        main(*map(Path, sys.argv[1:]))
