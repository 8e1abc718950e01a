from functools import partial

import numpy as np
from pydantic import Field

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.graph import popularity
from recsys.core.pairs import Pairs
from recsys.core.recommender import PerProductRecommender, Picker


class Popularity(PerProductRecommender):
    """The paper's PopularityRecommender: one of the other shop's best-linked products."""

    needs_links = True

    pool: int = Field(3, ge=1, description="How many of the most popular products to draw from")
    links_per_product: int = Field(1, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        rng = np.random.default_rng(self.seed)
        return partial(self._draw, rng, right), partial(self._draw, rng, left)

    def _draw(self, rng: np.random.Generator, targets: Catalogue, quotas: Ints) -> Pairs:
        """The pool in random order, then the rest by popularity."""
        rho = popularity(targets)
        leaders = np.argsort(-rho, kind="stable")[: max(self.pool, quotas.max())]
        scores = np.tile(rho[leaders], (len(quotas), 1))
        pool = scores[:, : min(self.pool, np.count_nonzero(rho))]
        pool[:] = rho.max() + rng.random(pool.shape)
        rows = np.repeat(np.arange(len(quotas)), len(leaders))
        return Pairs(rows, np.tile(leaders, len(quotas)), scores.ravel()).top_per_row(quotas)
