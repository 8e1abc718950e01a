"""One shop's part of a tile, or one half of that in a training split."""

from functools import reduce
from operator import matmul

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.neighbors import knn_graph
from recsys.core.similarity import hybrid, normalize_sparse
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.views import Views

NodeFeatures = dict[str, Floats | Singles | float]
"""By name: a value for each product, or one for all."""

_BLOCK_COLUMNS = 128
"""So many of every row stay in the processor's cache."""


class Aggregator:
    """A weighted mean over a shop's products. `weights` is the product of sparser `factors`."""

    def __init__(self, *factors: sparse.csr_array) -> None:
        self._factors = [factor.astype(np.float32, copy=False) for factor in factors]
        self.weights = reduce(matmul, self._factors)

    def __call__(self, rows: Singles) -> Singles:
        if rows.ndim == 1:
            return self._product(rows)
        means = np.empty((self.weights.shape[0], rows.shape[1]), rows.dtype)
        for start in range(0, rows.shape[1], _BLOCK_COLUMNS):
            block = slice(start, start + _BLOCK_COLUMNS)
            means[:, block] = self._product(np.ascontiguousarray(rows[:, block]))
        return means

    def _product(self, rows: Singles) -> Singles:
        return reduce(lambda result, factor: factor @ result, reversed(self._factors), rows)

    def squared_norms(self, gram: Singles) -> Singles:
        """Of the aggregated vectors, from the inner products of the plain ones alone."""
        weights = self.weights
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        terms = weights.data * self(gram)[rows, weights.indices]
        return np.bincount(rows, terms, weights.shape[0]).astype(np.float32)


class Side:
    """It sees the links among its own `members` and no others.

    Half of a shop has half its degrees and ranks, and a ranker that learned from those would
    misjudge the whole. So counts are multiplied by `scale`, the shop's size over the side's.
    """

    def __init__(
        self, views: Views, members: Ints, *, shows_links: bool = True, scale: float = 1.0
    ) -> None:
        self.views, self.members, self.size, self.scale = views, members, len(members), scale
        self.similarity = views.between(members, members)
        self.brands = pd.factorize(views.signals.brands[members])[0]
        self.brand_sizes = np.bincount(self.brands)[self.brands]
        self.same_brand = self.brands[:, None] == self.brands

        self.links = views.signals.links[members][:, members] * np.float32(shows_links)
        self.links.eliminate_zeros()
        self.edges = self.links.maximum(self.links.T).tocsr()
        self.degrees = self.edges.sum(axis=1)
        self.cross_brand_edges = self._cross_brand(self.edges)
        self.cross_brand_degrees = self.cross_brand_edges.sum(axis=1)

        others = self.similarity["text"].copy()
        np.fill_diagonal(others, -2)
        self.text_neighbors = self._text_neighbors(others)
        self.aggregators = self._aggregators()
        semantic = views.semantic[members]
        self.semantic = {name: mean(semantic) for name, mean in self.aggregators.items()}
        self.norms = {name: self._norms(name) for name in self.aggregators}
        """Of each product's aggregated vector, by aggregator and view."""

    def node_features(self) -> NodeFeatures:
        """What can be said of each product without looking at the other side."""
        signals, text = self.views.signals, self.similarity["text"]
        degrees, edges = self.cross_brand_degrees, self.cross_brand_edges
        links, sources = self._cross_brand(self.links), normalize_sparse(self.links.T.tocsr())
        linked_brands = edges @ self._brand_indicators()
        same_brand = text * self.same_brand
        other_brands = text - same_brand
        same_brand[np.diag_indices(self.size)] -= 1
        counts = {
            "degree": self.degrees,
            "links out": self.links.sum(axis=1),
            "links in": self.links.sum(axis=0),
            "mutual links": self.links.multiply(self.links.T).sum(axis=1),
            "cross-brand degree": degrees,
            "cross-brand links out": links.sum(axis=1),
            "cross-brand links in": links.sum(axis=0),
            "brands linked": np.diff(linked_brands.indptr),
            "sources' links out": sources @ self.links.sum(axis=1),
        }
        triangles = (edges @ self.edges).multiply(edges).sum(axis=1)
        return {
            **{name: np.log1p(self.scale * count) for name, count in counts.items()},
            "triangles": np.log1p(self.scale**2 * triangles) / 2,
            "PageRank": np.log(_page_rank(self.links)),
            "similarity of linked brands": 3 * normalize_sparse(edges).multiply(text).sum(axis=1),
            "popularity": centred_log(degrees),
            "brand's popularity": centred_log(self.aggregators["brand"](degrees)),
            "neighbours' popularity": centred_log(self.aggregators["neighbours"](degrees)),
            "other brands' popularity": centred_log(self._text_neighbors(other_brands) @ degrees),
            "brand size": np.log(self.brand_sizes) / 2,
            "density of other brands": self.local_density(other_brands),
            "density of own brand": self.local_density(same_brand),
            "text length": centred_log(signals.counts["words"][self.members].sum(axis=1)),
            "reviews": np.nan_to_num(centred_log(signals.review_counts[self.members])) / 2,
            "shop shows links": float(self.edges.nnz > 0),
            "has encoder": float(signals.embeddings is not None),
        }

    def scaled(self, neighbors: int) -> int:
        """How many of this side's products lie as near as so many of the whole shop's."""
        return max(round(neighbors / self.scale), 1)

    def local_density(self, similarity: Singles) -> Singles:
        """The mean similarity of each row's nearest products of this side, scaled to about one."""
        k = min(self.scaled(FEATURES.density_neighbors), self.size)
        # Sorting is as quick as partitioning, and six times as quick on rows of mostly zeros.
        return 3 * np.sort(np.ascontiguousarray(similarity), axis=1)[:, -k:].mean(axis=1)

    def _text_neighbors(self, similarity: Singles) -> sparse.csr_array:
        return knn_graph(similarity, self.scaled(FEATURES.neighbors_within), FEATURES.power_within)

    def _aggregators(self) -> dict[str, Aggregator]:
        itself = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        hop = self.edges + itself
        hop.data *= (self.degrees[hop.indices] + 1) ** -0.5  # a hub counts less
        hop = normalize_sparse(hop)
        brand = self._brand_indicators()
        brand_means = normalize_sparse(brand.T.tocsr())
        w_self, w_hop, w_two_hops, w_brand, w_text = FEATURES.context
        by_text = w_self * itself + w_text * self.text_neighbors
        return {
            "neighbours": Aggregator(hop),
            "brand": Aggregator(brand, brand_means),
            "context": Aggregator(
                sparse.hstack([hop, w_brand * brand, by_text], "csr"),
                sparse.vstack([w_hop * itself + w_two_hops * hop, brand_means, itself], "csr"),
            ),
        }

    def _norms(self, aggregator: str) -> dict[str, Singles]:
        lexical = self.aggregators[aggregator].squared_norms(self.similarity["lexical"])
        semantic = np.square(self.semantic[aggregator]).sum(axis=1)
        squares = {"lexical": lexical, "semantic": semantic, "text": hybrid(lexical, semantic)}
        return {view: np.sqrt(values.clip(min=1e-6)) for view, values in squares.items()}

    def _brand_indicators(self) -> sparse.csr_array:
        return sparse.csr_array((np.ones(self.size, np.float32), self.brands, range(self.size + 1)))

    def _cross_brand(self, links: sparse.csr_array) -> sparse.csr_array:
        across, ends = links.copy(), links.tocoo().coords
        across.data[self.same_brand[ends]] = 0
        across.eliminate_zeros()
        return across


def _page_rank(links: sparse.csr_array, damping: float = 0.85, steps: int = 15) -> Floats:
    """Scaled so that a product that nothing links to has 1."""
    inflow, ranks = normalize_sparse(links).T, np.ones(links.shape[0])
    for _ in range(steps):
        ranks = 1 + damping * (inflow @ ranks)
    return ranks


def centred_log(amounts: Floats | Singles) -> Floats:
    """On a log scale, against the shop's mean: shops differ in currency, traffic and density."""
    logs = np.log1p(amounts, dtype=float)
    known = ~np.isnan(logs)
    return logs - logs[known].mean() if known.any() else logs
