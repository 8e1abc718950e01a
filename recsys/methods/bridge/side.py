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


class Aggregator:
    """A weighted mean over a shop's products. `weights` is the product of sparser `factors`."""

    def __init__(self, *factors: sparse.csr_array) -> None:
        self._factors = [factor.astype(np.float32, copy=False) for factor in factors]
        self.weights = reduce(matmul, self._factors)

    def __call__(self, rows: Singles) -> Singles:
        return reduce(lambda result, factor: factor @ result, reversed(self._factors), rows)

    def transposed(self, rows: Singles) -> Singles:
        return reduce(lambda result, factor: factor.T @ result, self._factors, rows)

    def squared_norms(self, gram: Singles) -> Singles:
        """Of the aggregated vectors, from the inner products of the plain ones alone."""
        weights = self.weights
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        terms = weights.data * self(gram)[rows, weights.indices]
        return np.bincount(rows, terms, weights.shape[0]).astype(np.float32)


class Side:
    """It sees the links among its own `members` and no others."""

    def __init__(self, views: Views, members: Ints, *, shows_links: bool = True) -> None:
        self.views, self.members, self.size = views, members, len(members)
        self.similarity = views.between(members, members)
        self.brands = pd.factorize(views.signals.brands[members])[0]
        self.same_brand = self.brands[:, None] == self.brands

        self.links = views.signals.links[members][:, members] * np.float32(shows_links)
        self.links.eliminate_zeros()
        self.edges = self.links.maximum(self.links.T).tocsr()
        self.degrees = self.edges.sum(axis=1)
        self.cross_brand_degrees = self._cross_brand_counts(self.edges)[0]

        self.aggregators = self._aggregators()
        semantic = views.semantic[members]
        self.semantic = {name: mean(semantic) for name, mean in self.aggregators.items()}
        self.norms = {name: self._norms(name) for name in self.aggregators}
        """Of each product's aggregated vector, by aggregator and view."""

    def node_features(self) -> NodeFeatures:
        """What can be said of each product without looking at the other side.

        The shop's size and density are left out on purpose. A training split has half of both,
        and a ranker that knows them misjudges the whole.
        """
        signals, text = self.views.signals, self.similarity["text"]
        degrees, (out, into) = self.cross_brand_degrees, self._cross_brand_counts(self.links)
        same_brand = text * self.same_brand
        other_brands = text - same_brand
        same_brand[np.diag_indices(self.size)] -= 1
        return {
            "degree": np.log1p(self.degrees),
            "links out": np.log1p(self.links.sum(axis=1)),
            "links in": np.log1p(self.links.sum(axis=0)),
            "mutual links": np.log1p(self.links.multiply(self.links.T).sum(axis=1)),
            "cross-brand degree": np.log1p(degrees),
            "cross-brand links out": np.log1p(out),
            "cross-brand links in": np.log1p(into),
            "popularity": centred_log(degrees),
            "brand's popularity": centred_log(self.aggregators["brand"](degrees)),
            "neighbours' popularity": centred_log(self.aggregators["neighbours"](degrees)),
            "other brands' popularity": centred_log(_text_neighbors(other_brands) @ degrees),
            "brand size": np.log(np.bincount(self.brands)[self.brands]) / 2,
            "density of other brands": local_density(other_brands),
            "density of own brand": local_density(same_brand),
            "text length": centred_log(signals.counts["words"][self.members].sum(axis=1)),
            "reviews": np.nan_to_num(centred_log(signals.review_counts[self.members])) / 2,
            "shop shows links": float(self.edges.nnz > 0),
            "has encoder": float(signals.embeddings is not None),
        }

    def _aggregators(self) -> dict[str, Aggregator]:
        itself = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        hop = self.edges + itself
        hop.data *= (self.degrees[hop.indices] + 1) ** -0.5  # a hub counts less
        hop = normalize_sparse(hop)
        brand = sparse.csr_array((itself.data, self.brands, itself.indptr))
        brand_means = normalize_sparse(brand.T.tocsr())
        others = self.similarity["text"].copy()
        np.fill_diagonal(others, -2)
        w_self, w_hop, w_two_hops, w_brand, w_text = FEATURES.context
        by_text = w_self * itself + w_text * _text_neighbors(others)
        return {
            "itself": Aggregator(itself),
            "neighbours": Aggregator(hop),
            "two hops": Aggregator(hop, hop),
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

    def _cross_brand_counts(self, links: sparse.csr_array) -> list[Singles]:
        """How many links to other brands start at each product, and how many end there."""
        ends = np.repeat(np.arange(self.size), np.diff(links.indptr)), links.indices
        across = ~self.same_brand[ends]
        return [np.bincount(end, across, self.size).astype(np.float32) for end in ends]


def local_density(similarity: Singles) -> Singles:
    """The mean similarity of each row's nearest, scaled to about one."""
    k = min(FEATURES.density_neighbors, similarity.shape[1])
    return 3 * np.partition(similarity, -k, axis=1)[:, -k:].mean(axis=1)


def centred_log(amounts: Floats | Singles) -> Floats:
    """On a log scale, against the shop's mean: shops differ in currency, traffic and density."""
    logs = np.log1p(amounts, dtype=float)
    known = ~np.isnan(logs)
    return logs - logs[known].mean() if known.any() else logs


def _text_neighbors(similarity: Singles) -> sparse.csr_array:
    return knn_graph(similarity, FEATURES.neighbors_within, FEATURES.power_within)
