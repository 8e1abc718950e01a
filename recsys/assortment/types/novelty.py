"""Open-set recognition: which known type fits a product best, and whether any fits at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.ridge import type_scores
from recsys.core.arrays import Floats, Ints, Mask, Singles
from recsys.core.neighbors import knn_graph
from recsys.core.similarity import normalize_sparse

SIGNS = ("score", "votes", "mixing", "head_rate", "head_seen", "density")
_MAX_MIXING = 1.2


@dataclass(frozen=True)
class Evidence:
    """How the products without a type, the queries, lie among those that have one."""

    kernel: Singles
    types: pd.Series
    heads: pd.Series
    config: TypeConfig

    @cached_property
    def queries(self) -> Ints:
        return np.flatnonzero(self.types == "")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Queries by types."""
        return type_scores(self.kernel, self.types, self.config.ridge).iloc[self.queries]

    @cached_property
    def blended_scores(self) -> pd.DataFrame:
        """Half a query's own, and half those of similar queries."""
        return (self.scores + self._smoothed(self.scores)) / 2

    def of_products(self) -> pd.DataFrame:
        """Each query's `SIGNS`, smoothed over similar queries."""
        return self._smoothed(self._signs).assign(score=self._smoothed(self.scores).max(axis=1))

    def of_groups(self, groups: pd.Series) -> pd.DataFrame:
        """The mean `SIGNS` of each group of queries, and its best `type`."""
        scores = self.scores.groupby(groups).mean()
        signs = self._signs.groupby(groups).mean()
        return signs.assign(score=scores.max(axis=1), type=scores.idxmax(axis=1))

    @cached_property
    def _signs(self) -> pd.DataFrame:
        typed = (self.types != "").to_numpy()
        same_head = pd.Series(typed).groupby(self.heads)
        among_typed, uses = same_head.transform("sum"), same_head.transform("size")
        head_rate = np.log((among_typed + 1) / (typed.mean() * (uses - 1) + 1))
        signs = {
            "mixing": self._mixing(typed),
            "head_rate": head_rate.where(self.heads != "", 0),
            "head_seen": (among_typed > 0) & (self.heads != ""),
        }
        density = self._among_queries.max(axis=1)
        table = pd.DataFrame(signs, dtype=float).iloc[self.queries]
        return table.assign(votes=self._votes(typed), density=density)

    def _votes(self, typed: Mask) -> Floats:
        """How often typed products choose a query as a neighbour; about 1 on average."""
        chosen = knn_graph(self.kernel[np.ix_(typed, ~typed)], self.config.neighbors, power=2)
        return np.sqrt(chosen.sum(axis=0) * len(self.queries) / typed.sum())

    def _mixing(self, typed: Mask) -> Floats:
        """How often a random walk ends on a typed product, beside their share of all."""
        graph, share = self._graph(_without_diagonal(self.kernel.copy())), typed.astype(float)
        for _ in range(self.config.propagation_steps):
            share = graph @ share
        return np.minimum(share / typed.mean(), _MAX_MIXING)

    def _smoothed(self, table: pd.DataFrame) -> pd.DataFrame:
        own = values = table.to_numpy()
        for _ in range(self.config.propagation_steps):
            values = own + self.config.propagation * (self._query_graph @ values - own)
        return pd.DataFrame(values, table.index, table.columns)

    @cached_property
    def _among_queries(self) -> Singles:
        return _without_diagonal(self.kernel[np.ix_(self.queries, self.queries)])

    @cached_property
    def _query_graph(self) -> sparse.csr_array:
        return self._graph(self._among_queries)

    def _graph(self, similarity: Singles) -> sparse.csr_array:
        nearest = knn_graph(similarity, self.config.neighbors, power=2)
        return normalize_sparse(sparse.csr_array(nearest + nearest.T))


def novelty(signs: pd.DataFrame, weights: tuple[float, ...]) -> pd.Series:
    """The probability that no known type is right."""
    return expit(weights[0] + signs[list(SIGNS)] @ np.array(weights[1:]))


def _without_diagonal(similarity: Singles) -> Singles:
    np.fill_diagonal(similarity, 0)
    return similarity
