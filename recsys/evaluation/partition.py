"""One shop cut into two that share no brand."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Mask
from recsys.core.graph import balanced_split, brand_groups, component_sizes
from recsys.core.link_table import pairs_of
from recsys.core.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Partition:
    """The two sides, which a recommender is given, and the whole, which it never is."""

    whole: Catalogue
    on_right: Mask
    seed: int = 0

    def __repr__(self) -> str:
        sides = f"{len(self.left):,} and {len(self.right):,} products"
        return f"<Partition of {self.category!r}, seed {self.seed}: {sides}>"

    @property
    def category(self) -> str:
        return self.whole.name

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

    @cached_property
    def lost_directed(self) -> sparse.csr_array:
        """Those of `lost` that the left product's own page showed."""
        return self.whole.directed_adjacency[~self.on_right][:, self.on_right]

    def pairs(self, links: pd.DataFrame, method: str) -> Pairs:
        """A method's links on this partition, checked."""
        return pairs_of(links, self.left, self.right, self.described(method))

    def described(self, method: str) -> str:
        return f"{method}, on {self.category!r} with seed {self.seed}"


def partition_by_brand(catalogue: Catalogue, rng: np.random.Generator) -> Partition:
    return Partition(catalogue, balanced_split(brand_groups(catalogue.brand_keys), rng))


def seeded_partition(graph: Catalogue, seed: int, min_component: int = 1) -> Partition:
    """The experiment's cut. Products in smaller connected components leave the task."""
    kept = graph.subset(component_sizes(graph.adjacency) >= min_component)
    return replace(partition_by_brand(kept, np.random.default_rng(seed)), seed=seed)
