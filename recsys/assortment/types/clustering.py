"""Clustering the products that fit no known type."""

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.columns import TEXT
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.vectors import distinct, one_hot
from recsys.core.arrays import Singles
from recsys.core.similarity import normalize_sparse


def affinities(kernel: Singles, groups: pd.Series, config: TypeConfig) -> pd.DataFrame:
    """The similarity between groups over that within them. `groups` is indexed by kernel row.

    Two halves of one type have 1, however varied that type is.
    """
    means = normalize_sparse(sparse.csr_array(one_hot(groups).T))
    rows = groups.index.to_numpy()
    among = kernel[np.ix_(rows, rows)]
    between, sizes = means @ (means @ among).T, np.diff(means.indptr)
    # Without each product's similarity to itself, and as if each group had one more usual pair.
    total = between.diagonal() * sizes**2 - means @ among.diagonal() * sizes
    within = (total + 2 * config.usual_similarity) / (sizes * (sizes - 1) + 2)
    scale = np.sqrt(within.clip(min=1e-3))
    return pd.DataFrame(between / np.outer(scale, scale), distinct(groups), distinct(groups))


def clustered(affinity: pd.DataFrame, min_affinity: float) -> pd.Series:
    """Each group's cluster, by average linkage."""
    if len(affinity) < 2:
        return pd.Series("cluster 1", affinity.index, TEXT)
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and `link` needs none
    from scipy.spatial.distance import squareform

    tree = linkage(squareform((1 - affinity.to_numpy()).clip(min=0), checks=False), "average")
    numbers = fcluster(tree, 1 - min_affinity, "distance")
    return pd.Series([f"cluster {number}" for number in numbers], affinity.index, TEXT)
