"""A shop's concept space: the SVD of Topic-Sensitive PageRank walks (equations 8 and 9)."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.decomposition import truncated_svd
from recsys.core.graph import popularity
from recsys.core.neighbors import exact_neighbors
from recsys.core.parameters import Parameters
from recsys.core.recommender import Picker
from recsys.core.similarity import normalize

_NEGLIGIBLE = 1e-7
_PICKING_ONLY = {"links_per_product", "popularity_in_ranking", "popularity_in_quotas"}
_spaces: WeakKeyDictionary[Catalogue, dict[tuple[object, ...], Floats]] = WeakKeyDictionary()
"""Kept while the shop is, since a trial's methods and swept values mostly share one space."""


class ConceptParameters(Parameters):
    """What LatentFeature, RandomMap and OneModel have in common."""

    concepts: int = Field(16, ge=1, description="Dimensions kept of the SVD, k")
    steps: int = Field(30, ge=1, description="Length of each random walk")
    teleport: float = Field(0.05, ge=0, le=1, description="Chance of returning to the start")
    centre: bool = Field(True, description="Subtract each item's mean from the walk matrix")
    scale_by_singular_values: bool = Field(False, description="Use UΣ as item vectors, not U")
    links_per_product: float = Field(1.8, gt=0, description="Mean number of links predicted")
    popularity_in_walks: bool = Field(True, description="Walk to a product in proportion to 1/ρ")
    popularity_in_ranking: bool = Field(True, description="Rank neighbours by distance / ρ")
    popularity_in_quotas: bool = Field(True, description="Predict links in proportion to ρ")

    def concept_vectors(self, catalogue: Catalogue) -> Floats:
        """Each product's row of U_k. One without links has no walk, and its row is zero."""
        names = (name for name in ConceptParameters.model_fields if name not in _PICKING_ONLY)
        key = tuple(getattr(self, name) for name in names)
        spaces = _spaces.setdefault(catalogue, {})
        if key not in spaces:
            spaces[key] = self._decomposed(catalogue)
        return spaces[key].copy()

    def _decomposed(self, catalogue: Catalogue) -> Floats:
        vectors = np.zeros((len(catalogue), self.concepts))
        linked = catalogue.degrees > 0
        if not linked.any():
            return vectors
        rho = popularity(catalogue)[linked]
        weights = 1 / rho if self.popularity_in_walks else np.ones_like(rho)
        transitions = transition_matrix(catalogue.adjacency[linked][:, linked], weights)
        walks = walk_matrix(
            transitions, steps=self.steps, teleport=self.teleport, centre=self.centre
        )
        items, values = truncated_svd(walks, self.concepts)
        vectors[linked, : len(values)] = items * values if self.scale_by_singular_values else items
        return vectors

    def quotas(self, catalogue: Catalogue) -> Ints:
        rho = popularity(catalogue)
        share = rho / rho.mean() if self.popularity_in_quotas and rho.any() else np.ones_like(rho)
        return np.rint(self.links_per_product * share).astype(np.int64)

    def nearest(self, sources: Floats, targets: Floats, target_shop: Catalogue) -> Picker:
        """Pick by distance on the unit sphere, divided by the target's popularity ρ.

        The score ρ / (ρ + distance) gives that same order, but is higher for better pairs and
        is defined when either is zero. A product that has no place in the space scores zero.
        """
        sources, targets = normalize(sources, _NEGLIGIBLE), normalize(targets, _NEGLIGIBLE)
        rho = popularity(target_shop) if self.popularity_in_ranking else np.ones(len(targets))
        rho = rho * targets.any(axis=1)

        def score(block: slice) -> Floats:
            distances = np.sqrt(np.maximum(2 - 2 * sources[block] @ targets.T, _NEGLIGIBLE**2))
            scores: Floats = rho / (rho + distances)
            scores[~sources[block].any(axis=1)] = 0
            return scores

        return partial(exact_neighbors, score, len(targets))


def transition_matrix(adjacency: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    """Column j: where a shopper at j goes next, j included, in proportion to `weights`."""
    moves = sparse.diags_array(weights) @ (adjacency + sparse.eye_array(len(weights)))
    return sparse.csr_array(moves @ sparse.diags_array(1 / moves.sum(axis=0)))


def walk_matrix(
    transitions: sparse.csr_array, *, steps: int, teleport: float, centre: bool
) -> LinearOperator:
    """The item-by-user matrix M of equation 8, as an operator: it is never held in memory.

    M is a polynomial in the transition matrix, so its transpose is the same walk run backwards.
    """
    onward = (1 - teleport) * transitions
    backward = sparse.csr_array(onward.T)

    def walk(step: sparse.csr_array, start: Floats) -> Floats:
        position, returning = start, teleport * start
        for _ in range(steps):
            position = step @ position
            position += returning
        return position

    def centred(users: Floats) -> Floats:
        # Taking each item's mean from M is the same as taking the mean from what M is applied to.
        return users - np.mean(users, axis=0) if centre else users

    def apply(users: Floats) -> Floats:
        return walk(onward, centred(users))

    def apply_transposed(items: Floats) -> Floats:
        return centred(walk(backward, items))

    return LinearOperator(
        transitions.shape,
        matvec=apply,
        matmat=apply,
        rmatvec=apply_transposed,
        rmatmat=apply_transposed,
        dtype=np.float64,
    )
