"""One shop's part of a tile, or one half of it in a lesson."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from recsys.arrays import Floats, Ints, Singles
from recsys.bridge.tile import Tile
from recsys.vectors import rows_summing_to_one

Facts = dict[str, Floats | Singles | float]
"""By name: a value for each product, or one for all."""

_LOOK_ALIKES = 8


class Side:
    """It sees the links among its own `members` and no others."""

    def __init__(self, tile: Tile, members: Ints, *, shows_links: bool = True) -> None:
        self.tile, self.members, self.rows = tile, members, tile.rows[members]
        self.size = len(members)
        self.likeness = tile.between(members, members)
        self.brands = pd.factorize(tile.corpus.brands[self.rows])[0]
        self.same_brand = self.brands[:, None] == self.brands

        self.links = tile.corpus.links[self.rows][:, self.rows] * np.float32(shows_links)
        self.links.eliminate_zeros()
        self.edges = self.links.maximum(self.links.T).tocsr()
        self.degrees = self.edges.sum(axis=1)
        self.cross_brand_degrees = self._across_brands(self.edges).sum(axis=1)
        self._weights: dict[str, Singles] = {}
        self._lengths: dict[tuple[str, str], Singles] = {}

    @cached_property
    def blends(self) -> dict[str, LinearOperator]:
        """Ways to describe a product as a weighted mean of products: row i holds i's weights."""
        itself = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        hubs_count_less = sparse.diags_array((self.degrees + 1) ** -0.5)
        neighbours = aslinearoperator(rows_summing_to_one((self.edges + itself) @ hubs_count_less))
        members = sparse.csr_array((itself.data, self.brands, itself.indptr))
        brand = aslinearoperator(members) @ aslinearoperator(rows_summing_to_one(members.T.tocsr()))
        others = self.likeness["text"] - 2 * np.eye(self.size, dtype=np.float32)
        look_alikes = aslinearoperator(itself + 2 * nearest(others, _LOOK_ALIKES, sharpness=2))
        two_hops = neighbours @ neighbours
        return {
            "itself": aslinearoperator(itself),
            "neighbours": neighbours,
            "two hops": two_hops,
            "brand": brand,
            "surroundings": 0.45 * neighbours + 0.25 * two_hops + 0.15 * brand + 0.05 * look_alikes,
        }

    def blended(self, blend: str, rows: Singles) -> Singles:
        return np.asarray(self.blends[blend] @ np.ascontiguousarray(rows), np.float32)

    def weights(self, blend: str) -> Singles:
        if blend not in self._weights:
            self._weights[blend] = self.blended(blend, np.eye(self.size, dtype=np.float32))
        return self._weights[blend]

    def lengths(self, blend: str, view: str) -> Singles:
        """The length of each product's blended vector, from inner products alone."""
        if (blend, view) not in self._lengths:
            products = self.blended(blend, self.likeness[view])
            squares = np.einsum("ij,ij->i", products, self.weights(blend))
            self._lengths[blend, view] = np.sqrt(squares.clip(min=1e-6))
        return self._lengths[blend, view]

    def facts(self) -> Facts:
        """What can be said of each product without looking at the other side.

        The shop's size and density are left out on purpose. A lesson has half of both, and a
        ranker that knows them misjudges the whole.
        """
        corpus, text = self.tile.corpus, self.likeness["text"]
        across, cross_degrees = self._across_brands(self.links), self.cross_brand_degrees
        rivals = np.where(self.same_brand, 0, text)
        siblings = np.where(self.same_brand, text, 0) - np.eye(self.size, dtype=np.float32)
        return {
            "degree": np.log1p(self.degrees),
            "links out": np.log1p(self.links.sum(axis=1)),
            "links in": np.log1p(self.links.sum(axis=0)),
            "mutual links": np.log1p(self.links.multiply(self.links.T).sum(axis=1)),
            "cross-brand degree": np.log1p(cross_degrees),
            "cross-brand links out": np.log1p(across.sum(axis=1)),
            "cross-brand links in": np.log1p(across.sum(axis=0)),
            "popularity": relative(cross_degrees),
            "brand's popularity": relative(self.blended("brand", cross_degrees)),
            "neighbours' popularity": relative(self.blended("neighbours", cross_degrees)),
            "rivals' popularity": relative(nearest(rivals, _LOOK_ALIKES, 2) @ cross_degrees),
            "brand size": np.log(np.bincount(self.brands)[self.brands]) / 2,
            "crowding by rivals": crowding(rivals),
            "crowding by siblings": crowding(siblings),
            "text length": relative(corpus.counts["words"][self.rows].sum(axis=1)),
            "reviews": np.nan_to_num(relative(corpus.review_counts[self.rows])) / 2,
            "shop shows links": float(self.edges.nnz > 0),
            "has encoder": float(corpus.embeddings is not None),
        }

    def _across_brands(self, links: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(links.multiply(~self.same_brand))


def nearest(likeness: Singles, count: int, sharpness: int) -> sparse.csr_array:
    """Each row's `count` best columns, weighted by likeness to the power `sharpness`."""
    count = min(count, likeness.shape[1])
    columns = np.argpartition(likeness, -count, axis=1)[:, -count:]
    weights = np.take_along_axis(likeness, columns, axis=1).clip(min=0) ** sharpness
    starts = np.arange(0, weights.size + 1, count)
    return rows_summing_to_one(
        sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape=likeness.shape)
    )


def crowding(likeness: Singles, count: int = 10) -> Singles:
    count = min(count, likeness.shape[1])
    return 3 * np.partition(likeness, -count, axis=1)[:, -count:].mean(axis=1)


def relative(amounts: Floats | Singles) -> Floats:
    """On a log scale, against the shop's mean: shops differ in currency, traffic and density."""
    logs = np.log1p(amounts, dtype=float)
    known = ~np.isnan(logs)
    return logs - logs[known].mean() if known.any() else logs
