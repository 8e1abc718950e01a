"""One shop cut into two that share no brand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Mask
from recsys.core.graph import balanced_split, brand_groups


@dataclass(frozen=True, eq=False)
class Partition:
    """The two sides, which a recommender is given, and the whole, which it never is."""

    whole: Catalogue
    on_right: Mask

    @cached_property
    def left(self) -> Catalogue:
        return self.whole.subset(~self.on_right)

    @cached_property
    def right(self) -> Catalogue:
        return self.whole.subset(self.on_right)

    @cached_property
    def lost(self) -> sparse.csr_array:
        """The edges in the cut, left by right: the paper's gold standard L."""
        return self.whole.adjacency[~self.on_right][:, self.on_right]


def partition_by_brand(catalogue: Catalogue, rng: np.random.Generator) -> Partition:
    return Partition(catalogue, balanced_split(brand_groups(catalogue.brand_keys), rng))
