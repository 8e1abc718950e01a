"""Ablation of `bridge`: accuracy without each of its parts, and without each input signal.

    python -m benchmarks.ablation CATALOGUE RANKER

RANKER should be one that has not seen CATALOGUE; `benchmarks.rankers` trains those.
"""

import string
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.link_accuracy import category_partitions, pooled_metrics
from dataset.catalogue import Catalogue
from dataset.io.catalogues import read_catalogue
from recsys.core.arrays import Ints
from recsys.core.corpus import Encoder
from recsys.core.neighbors import exact_neighbors
from recsys.core.recommender import PerProductRecommender, Picker, Recommender
from recsys.evaluation.partition import Partition, seeded_partition
from recsys.methods.bridge import Bridge
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.content import Neighborhood
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.encoding.encoder import CachedEncoder
from shelfbridge.parallel import workers

Transform = Callable[[Catalogue], Catalogue]
_CYRILLIC = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопярстувшжыз")


class NearestEmbeddings(PerProductRecommender, arbitrary_types_allowed=True):
    """A baseline: each product's two nearest by sentence embedding."""

    encoder: Encoder

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), 2)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = (self.encoder(list(shop.text.str.strip())) for shop in (left, right))
        return (
            lambda quotas: exact_neighbors(lambda rows: ours[rows] @ theirs.T, len(theirs), quotas),
            lambda quotas: exact_neighbors(lambda rows: theirs[rows] @ ours.T, len(ours), quotas),
        )


def score(
    method: Recommender, partitions: list[Partition], transform: Transform = lambda shop: shop
) -> str:
    predictions = [method.choose(transform(p.left), transform(p.right)) for p in partitions]
    pooled = pooled_metrics(predictions, partitions)
    return f"F1 {pooled['f1']:.3f}  2-F1 {pooled['f1_2']:.3f}"


def blank(column: str) -> Transform:
    return lambda shop: replace(shop, products=shop.products.assign(**{column: ""}))


def enciphered(shop: Catalogue) -> Catalogue:
    """A made-up language: no stemmer, stop list or encoder knows these words."""
    columns = ("title", "description", "brand")
    texts = {name: shop.products[name].str.lower().str.translate(_CYRILLIC) for name in columns}
    return replace(shop, products=shop.products.assign(**texts))


def imbalanced(partition: Partition, rng: np.random.Generator) -> Partition:
    keep = partition.on_right.copy()
    keep[rng.choice(np.flatnonzero(~partition.on_right), 20, replace=False)] = True
    return Partition(partition.whole.subset(keep), partition.on_right[keep], partition.seed)


def main(path: Path, ranker: Path) -> None:
    rng, encoder = np.random.default_rng(0), CachedEncoder(DEFAULT_ENCODER)
    bridge = Bridge(encoder=encoder, ranker=Ranker.from_bytes(ranker.read_bytes()))
    without_encoder = bridge.model_copy(update={"encoder": None})
    shop = read_catalogue(path)
    by_category = category_partitions(shop, seed=0)
    for name, method in {
        "bridge": bridge,
        "without the encoder": without_encoder,
        "without fine-tuning": bridge.model_copy(update={"cuts": 0}),
        "without spread": bridge.model_copy(update={"spread": 0}),
        "nearest embeddings": NearestEmbeddings(encoder=encoder),
        "neighborhood": Neighborhood(),
    }.items():
        print(f"{name:24}{score(method, by_category)}", flush=True)

    whole_shop = [seeded_partition(shop, seed) for seed in range(3)]
    for name, (method, *case) in {
        "no brands": (bridge, by_category, blank("brand")),
        "no descriptions": (bridge, by_category, blank("description")),
        "enciphered, no encoder": (without_encoder, by_category, enciphered),
        "20 against the rest": (bridge, [imbalanced(whole, rng) for whole in whole_shop]),
        "whole, in tiles": (bridge, whole_shop),
        "whole, untiled": (bridge.model_copy(update={"tile_size": len(shop)}), whole_shop),
    }.items():
        print(
            f"{name:24}{score(method, *case)}  neighborhood {score(Neighborhood(), *case)}",
            flush=True,
        )


if __name__ == "__main__":
    with workers():
        main(*map(Path, sys.argv[1:]))
