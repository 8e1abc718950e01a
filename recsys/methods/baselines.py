"""The paper's baselines, which read no text."""

from functools import partial

import numpy as np
from pydantic import Field

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.graph import popularity
from recsys.core.pairs import Pairs
from recsys.core.recommender import FixedQuota, PerProductRecommender, Picker
from recsys.core.topk import top_indices
from recsys.methods.concepts import ConceptParameters


class Random(FixedQuota, PerProductRecommender):
    """The paper's RandomRecommender: what chance alone achieves."""

    draws_picks = True

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        rng = np.random.default_rng(self.seed)
        return partial(_draw_uniformly, rng, len(right)), partial(_draw_uniformly, rng, len(left))


def _draw_uniformly(rng: np.random.Generator, targets: int, quotas: Ints) -> Pairs:
    quotas = np.minimum(quotas, targets)
    rows = np.repeat(np.arange(len(quotas)), quotas)
    columns = np.concatenate([rng.choice(targets, quota, replace=False) for quota in quotas])
    return Pairs(rows, columns, 1 - rng.random(len(rows))).top_per_row(quotas)


class Popularity(FixedQuota, PerProductRecommender):
    """The paper's PopularityRecommender: one of the other shop's best-linked products."""

    needs_links = True
    draws_picks = True

    pool: int = Field(3, ge=1, description="How many of the most popular products to draw from")
    links_per_product: int = Field(1, ge=1, description="Links that each product picks")

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        rng = np.random.default_rng(self.seed)
        return partial(self._draw, rng, right), partial(self._draw, rng, left)

    def _draw(self, rng: np.random.Generator, targets: Catalogue, quotas: Ints) -> Pairs:
        """The pool in random order, then the rest by popularity."""
        rho = popularity(targets)
        leaders = top_indices(rho, int(quotas.max(initial=self.pool)))
        scores = np.tile(rho[leaders], (len(quotas), 1))
        pool = scores[:, : min(self.pool, np.count_nonzero(rho))]
        pool[:] = rho.max() + rng.random(pool.shape)
        rows = np.repeat(np.arange(len(quotas)), len(leaders))
        return Pairs(rows, np.tile(leaders, len(quotas)), scores.ravel()).top_per_row(quotas)


class RandomMap(ConceptParameters, PerProductRecommender):
    """The paper's RandomMapRecommender: LatentFeature with noise in place of the concept map."""

    needs_links = True

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = self.concept_vectors(left), self.concept_vectors(right)
        mapping = np.random.default_rng(self.seed).uniform(-1, 1, (self.concepts, self.concepts))
        return (
            self.nearest(ours @ mapping, theirs, right),
            self.nearest(theirs @ mapping.T, ours, left),
        )
