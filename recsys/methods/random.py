from functools import partial

import numpy as np
from pydantic import Field

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.pairs import Pairs
from recsys.core.recommender import PerProductRecommender, Picker


class Random(PerProductRecommender):
    """The paper's RandomRecommender: what chance alone achieves."""

    links_per_product: int = Field(2, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        rng = np.random.default_rng(self.seed)
        return partial(_draw, rng, len(right)), partial(_draw, rng, len(left))


def _draw(rng: np.random.Generator, targets: int, quotas: Ints) -> Pairs:
    quotas = np.minimum(quotas, targets)
    rows = np.repeat(np.arange(len(quotas)), quotas)
    columns = np.concatenate([rng.choice(targets, quota, replace=False) for quota in quotas])
    return Pairs(rows, columns, 1 - rng.random(len(rows))).top_per_row(quotas)
