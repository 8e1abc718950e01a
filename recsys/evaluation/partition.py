"""One shop cut into two that share no brand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints, Mask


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
        """The edges in the cut, left by right: the report's gold standard L."""
        return self.whole.adjacency[~self.on_right][:, self.on_right]


def partition_by_brand(catalogue: Catalogue, rng: np.random.Generator) -> Partition:
    return Partition(catalogue, deal(brand_groups(catalogue.brand_keys), rng))


def deal(groups: Ints, rng: np.random.Generator) -> Mask:
    """Which products go right, when each group in turn goes to the side that has fewer so far."""
    sizes = np.bincount(groups)
    goes_right = np.zeros(len(sizes), dtype=bool)
    surplus_on_left = 0
    for dealt in rng.permutation(len(sizes)):
        goes_right[dealt] = surplus_on_left > 0
        surplus_on_left += -sizes[dealt] if goes_right[dealt] else sizes[dealt]
    return goes_right[groups]


def brand_groups(brand_keys: pd.Series) -> Ints:
    """A number for each product's brand. A product without a brand is a brand of its own."""
    groups, brands = pd.factorize(brand_keys.replace("", None))
    unbranded = groups < 0
    groups[unbranded] = len(brands) + np.arange(unbranded.sum())
    return groups.astype(np.int64)


def component_sizes(adjacency: sparse.csr_array) -> Ints:
    """For each product, the number of products in its connected component."""
    _, component = connected_components(adjacency, directed=False)
    return np.bincount(component)[component]
