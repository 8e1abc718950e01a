import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.decomposition import randomized_eigh
from recsys.core.topk import top_indices
from recsys.purchases.kernels.cooccurrence import cooccurrence_graph
from recsys.purchases.kernels.csr import Array
from recsys.purchases.kernels.matmul import propagate, top_k_product
from recsys.purchases.kernels.pair_counts import with_counts
from recsys.purchases.ranked_pairs import pairs_of, rerank
from recsys.purchases.scores.base import Score

_MAX_EMBEDDING_ENTRIES = 2**26


class Blend(Score):
    """The cosine of two items' spectral embeddings, plus their edge in the co-occurrence graph.

    The embeddings are low-rank, so they also relate items that nobody has bought together yet.
    """

    closeness: bool = Field(True, description="Purchases count less the more lie between them")
    days: float = Field(14, ge=0, description="Purchases this far apart count half; 0 for off")
    half_life: float = Field(0, ge=0, description="Days in which a pair decays by half; 0 for off")
    window: int = Field(100, ge=1, le=10_000, description="Purchases further apart are no pair")
    neighbours: int = Field(100, ge=1, description="Edges that each item keeps in the graph")
    shrinkage: float = Field(4, gt=0, description="Pseudo-count that discounts rarely bought items")
    rank: int = Field(256, ge=2, le=2048, description="Dimensions of an item's embedding")
    landmarks: int = Field(50_000, ge=2, description="Best sellers whose graph is decomposed")
    iterations: int = Field(7, ge=1, le=100, description="Rounds of subspace iteration")
    shift: float = Field(0.25, ge=0, le=1, description="Added to eigenvalues, so positive ones win")
    min_norm: float = Field(0.2, ge=0, le=1, description="Floor on a centred norm, as a share")
    direct: float = Field(0.1, gt=0, le=100, description="What an item's strongest edge adds")
    expansion: int = Field(20, ge=1, description="Best neighbours whose own best are candidates")
    low_support: float = Field(0.6, gt=0, le=1, description="Factor of a pair with under 2 buyers")
    overfetch: int = Field(15, ge=0, description="Extra candidates, to replace such pairs")

    def top_pairs(self, orders: Orders, top: int, boost: Floats | None) -> pd.DataFrame:
        pool = with_counts(pairs_of(self._nearest(orders, top + self.overfetch, boost)), orders)
        pool["score"] *= np.where(pool["observed"] > 1, 1, self.low_support)
        return rerank(pool, top)

    def _nearest(self, orders: Orders, top: int, boost: Floats | None) -> sparse.csr_array:
        decay = np.ones(len(orders))
        if self.half_life and orders.timed:
            decay = np.exp2(-np.abs(orders.period[1] - orders.moment) / self.half_life)
        support = np.bincount(orders.counts.indices, orders.greatest(decay), len(orders.items))
        graph, degree = self._normalised_graph(orders, decay, support)
        embeddings = self._centred(self._embeddings(graph, orders.buyers), np.sqrt(degree))
        confidence = support**2 / (support**2 + self.shrinkage)
        prior = (confidence if boost is None else confidence * boost).astype(np.float32)
        graph.data *= prior[graph.indices]
        graph.data *= self.direct / _by_row(graph, np.maximum(graph.max(axis=1).toarray(), 1e-30))

        # Comparing all embeddings would cost items squared; neighbours of neighbours do as well.
        identity = sparse.eye_array(len(embeddings), dtype=np.float32, format="csr")
        vectors, none = (embeddings, embeddings * prior[:, None]), embeddings[:, :0]
        adjacent = top_k_product(identity, graph, *vectors, max(top, self.expansion))
        nearest = top_k_product(identity, adjacent, none, none, self.expansion)
        hops = sparse.hstack([identity, nearest], format="csr")
        nearest.data[:] = 0  # the second hop names a candidate, and adds nothing to its score
        edges = sparse.vstack([graph.multiply(adjacent.sign()), nearest], format="csr")
        best = top_k_product(hops, edges, *vectors, top)
        best.data *= _by_row(best, confidence)
        return best

    def _normalised_graph(
        self, orders: Orders, decay: Floats, support: Array
    ) -> tuple[sparse.csr_array, Array]:
        """D^-½ A D^-½, and the regularised degrees D."""
        # Someone who buys the same two things every week is still one customer.
        weights = np.sqrt(decay / orders.counts.data[orders.cell])
        options = self.closeness, self.days, self.window, self.neighbours
        # Transposing sorts each row, several times as fast as the sort that SciPy would need.
        incoming = sparse.csr_array(cooccurrence_graph(orders, weights, *options).T)
        graph = sparse.csr_array(incoming.maximum(incoming.T))
        degree = graph.sum(axis=1) * (1 + self.shrinkage / np.maximum(support, 1e-9))
        scale = (np.maximum(degree, 1e-30) ** -0.5).astype(np.float32)
        graph.data *= _by_row(graph, scale) * scale[graph.indices]
        return graph, degree

    def _embeddings(self, graph: sparse.csr_array, buyers: Array) -> Array:
        """The graph's leading eigenvectors, each weighted by its eigenvalue^1.5."""
        landmarks = np.sort(top_indices(buyers, self.landmarks))
        size, rank = len(landmarks), min(self.rank, _MAX_EMBEDDING_ENTRIES // len(buyers))
        edges = graph[:, landmarks] if size < len(buyers) else graph
        shifted = edges[landmarks] + self.shift * sparse.eye_array(size, dtype=np.float32)
        values, vectors = randomized_eigh(
            lambda basis: propagate(shifted, basis), size, rank, self.iterations, steps=2
        )
        # The Nyström extension embeds the other items too, and supplies one power of the value.
        return propagate(edges, vectors * np.sqrt(np.maximum(values - self.shift, 0)))

    def _centred(self, embeddings: Array, trivial: Array) -> Array:
        """Without the `trivial` eigenvector, and of unit length unless little else is left."""
        floor = self.min_norm * np.sqrt(np.vecdot(embeddings, embeddings)) + 1e-6
        trivial = (trivial / max(float(np.linalg.norm(trivial)), 1e-30)).astype(np.float32)
        embeddings -= np.outer(trivial, trivial @ embeddings)
        embeddings /= np.maximum(np.sqrt(np.vecdot(embeddings, embeddings)), floor)[:, None]
        return embeddings


def _by_row(matrix: sparse.csr_array, values: Array) -> Array:
    """Each row's value, once for each of its entries."""
    return np.repeat(values.astype(np.float32), np.diff(matrix.indptr))
