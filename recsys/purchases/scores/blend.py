import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.loops.closeness import closeness_graph
from recsys.purchases.loops.evidence import with_evidence
from recsys.purchases.loops.products import best_of_product
from recsys.purchases.loops.rows import Array
from recsys.purchases.pairs import best_first, pairs_of
from recsys.purchases.scores.base import Score
from recsys.purchases.spectrum import leading_eigenvectors, spread

_NEIGHBOURS = 100
_LEADS = 20
"""How many of an item's best are asked for their own best."""
_SPARE = 15
"""Pairs beyond those asked for, to take the places of unconfirmed ones."""
_DOUBT = 4
"""Made-up buyers who chose otherwise: they outweigh a coincidence, and not a pattern."""
_UNCONFIRMED = 0.6
"""What is left of the score of a pair that at most one customer bought."""
_MAX_SOLVED_ITEMS = 50_000
_MAX_VECTOR_ENTRIES = 2**26


class Blend(Score):
    """How alike two items' places are in the graph of purchases, plus their own link in it.

    The places are low-rank, so they also relate items that nobody has bought together yet.
    """

    closeness: bool = Field(True, description="Purchases count less the more lie between them")
    days: float = Field(14, ge=0, description="Purchases this far apart count half; 0 for off")
    half_life: float = Field(0, ge=0, description="Days in which a pair fades by half; 0 for off")
    rank: int = Field(256, ge=2, le=2048, description="Dimensions of an item's place")
    direct: float = Field(0.1, gt=0, le=100, description="What an item's strongest link adds")

    def best_pairs(self, orders: Orders, top: int, favour: Floats | None) -> pd.DataFrame:
        pool = with_evidence(pairs_of(self._most_alike(orders, top + _SPARE, favour)), orders)
        pool["score"] *= np.where(pool["observed"] > 1, 1, _UNCONFIRMED)
        return best_first(pool, top)

    def _most_alike(self, orders: Orders, top: int, favour: Floats | None) -> sparse.csr_array:
        freshness = self._freshness(orders)
        support = np.bincount(orders.counts.indices, orders.greatest(freshness), len(orders.items))
        graph, weight = self._graph(orders, freshness, support)
        places = _unit(self._places(graph, orders.buyers), common=np.sqrt(weight))
        trust = support**2 / (support**2 + _DOUBT)
        appeal = (trust if favour is None else trust * favour).astype(np.float32)
        graph.data *= appeal[graph.indices]
        strongest = graph.max(axis=1).toarray()
        graph.data *= self.direct / _by_row(graph, np.maximum(strongest, 1e-30))

        # Comparing all places would cost items squared; the best of an item's best do as well.
        itself = sparse.eye_array(len(places), dtype=np.float32, format="csr")
        wanted = places * appeal[:, None]
        leads = best_of_product(itself, graph, places, wanted, _LEADS)
        steps = sparse.hstack([itself, leads], format="csr")
        leads.data[:] = 0  # a lead names a candidate, and adds nothing to its score
        graph = sparse.vstack([graph, leads], format="csr")
        best = best_of_product(steps, graph, places, wanted, top)
        best.data *= _by_row(best, trust)
        return best

    def _freshness(self, orders: Orders) -> Floats:
        if not (self.half_life and orders.timed):
            return np.ones(len(orders))
        return np.exp2((orders.moment - orders.moment.max()) / self.half_life)

    def _graph(
        self, orders: Orders, freshness: Floats, support: Array
    ) -> tuple[sparse.csr_array, Array]:
        """The graph divided on both sides by the root of each item's weight, and that weight."""
        # Someone who buys the same two things every week is still one customer.
        weights = np.sqrt(freshness / orders.counts.data[orders.cell])
        graph = closeness_graph(orders, weights, self.closeness, self.days, _NEIGHBOURS)
        graph = sparse.csr_array(graph.maximum(graph.T))
        weight = graph.sum(axis=1) * (1 + _DOUBT / np.maximum(support, 1e-9))
        scale = (np.maximum(weight, 1e-30) ** -0.5).astype(np.float32)
        graph.data *= _by_row(graph, scale)
        graph.data *= scale[graph.indices]
        return graph, weight

    def _places(self, graph: sparse.csr_array, buyers: Array) -> Array:
        """The graph's leading eigenvectors, each weighted by its value^1.5."""
        solved = np.sort(np.argsort(-buyers, kind="stable")[:_MAX_SOLVED_ITEMS])
        to_solved = graph[:, solved] if len(solved) < len(buyers) else graph
        # The shift lets positive eigenvalues outrun negative ones, which say nothing of likeness.
        shift = 0.25
        shifted = to_solved[solved] + shift * sparse.eye_array(len(solved), dtype=np.float32)
        rank = min(self.rank, _MAX_VECTOR_ENTRIES // len(buyers))
        values, vectors = leading_eigenvectors(
            lambda basis: spread(shifted, basis), len(solved), rank, rounds=7, steps=2
        )
        # One more step places the unsolved items too, and supplies one power of the value.
        return spread(to_solved, vectors * np.sqrt(np.maximum(values - shift, 0)))


def _unit(places: Array, common: Array) -> Array:
    """Without what all items share by selling at all, and of length one unless that was all."""
    least = 0.2 * np.sqrt(np.einsum("ij,ij->i", places, places)) + 1e-6
    common = (common / max(float(np.linalg.norm(common)), 1e-30)).astype(np.float32)
    places -= np.outer(common, common @ places)
    places /= np.maximum(np.sqrt(np.einsum("ij,ij->i", places, places)), least)[:, None]
    return places


def _by_row(matrix: sparse.csr_array, values: Array) -> Array:
    """Each row's value, once for each of its entries."""
    return np.repeat(values.astype(np.float32), np.diff(matrix.indptr))
