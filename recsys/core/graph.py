"""A shop's graph: popularity, components, and splits that keep each brand whole."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Mask


def popularity(catalogue: Catalogue) -> Floats:
    """Equation 12: ρ = log(1 + degree). It is zero for a product without links."""
    return np.log1p(catalogue.degrees)


def component_sizes(adjacency: sparse.csr_array) -> Ints:
    """For each product, the number of products in its connected component."""
    _, component = connected_components(adjacency, directed=False)
    return np.bincount(component)[component]


def symmetric_normalize(weights: sparse.csr_array) -> sparse.csr_array:
    """Each weight over the geometric mean of its ends' degrees, each counted with a self-loop."""
    rows, columns = ((weights.sum(axis=axis) + 1) ** -0.5 for axis in (1, 0))
    return sparse.csr_array(sparse.diags_array(rows) @ weights @ sparse.diags_array(columns))


def brand_groups(brand_keys: pd.Series) -> Ints:
    """A number for each product's brand. A product without a brand is a brand of its own."""
    groups, brands = pd.factorize(brand_keys.replace("", None))
    unbranded = groups < 0
    groups[unbranded] = len(brands) + np.arange(unbranded.sum())
    return groups.astype(np.int64)


def balanced_split(groups: Ints, rng: np.random.Generator) -> Mask:
    """Which products go right, when each group in turn goes to the side that has fewer so far."""
    sizes = np.bincount(groups)
    goes_right = np.zeros(len(sizes), dtype=bool)
    surplus_on_left = 0
    for group in rng.permutation(len(sizes)):
        goes_right[group] = surplus_on_left > 0
        surplus_on_left += -sizes[group] if goes_right[group] else sizes[group]
    return goes_right[groups]
