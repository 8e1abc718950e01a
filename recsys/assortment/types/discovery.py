"""New types: grouping the products that fit no known type, and naming each group."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import capitalised, plural
from recsys.assortment.types.vectors import distinct, one_hot, words
from recsys.core.arrays import Singles
from recsys.core.similarity import normalize_sparse


def merged(kernel: Singles, groups: pd.Series, min_affinity: float) -> pd.Series:
    """Average linkage: a cluster's number for each product of `groups`, indexed by kernel row.

    Groups' affinity is the similarity between them over that within them, so that two halves of
    one type have 1 however varied that type is.
    """
    means = normalize_sparse(one_hot(groups).T.tocsr())
    if means.shape[0] < 2:
        return pd.Series(0, groups.index)
    among = kernel[np.ix_(groups.index, groups.index)]
    between = means @ (means @ among).T
    sizes = np.diff(means.indptr)
    # Without each product's similarity to itself; a small group is shrunk towards the usual.
    pairs = sizes * (sizes - 1)
    total = between.diagonal() * sizes**2 - means @ among.diagonal() * sizes
    within = ((total + 2 * 0.3) / (pairs + 2)).clip(min=1e-3)
    affinity = between / np.sqrt(np.outer(within, within))
    tree = linkage(squareform((1 - affinity).clip(min=0), checks=False), "average")
    clusters = fcluster(tree, 1 - min_affinity, "distance")
    return groups.map(dict(zip(distinct(groups), clusters, strict=True)))


def named(products: pd.DataFrame, clusters: pd.Series, config: TypeConfig) -> pd.Series:
    """Each cluster's name: from its head nouns or, failing those, its most distinctive word."""
    members = products.loc[clusters.index].groupby(clusters)
    names = {cluster: _from_heads(group, config.name_share) for cluster, group in members}
    if nameless := [cluster for cluster, name in names.items() if not name]:
        text = words(products["title"] + " " + products["description"])
        used = text.counts() > 0
        everywhere = used.sum(axis=0)
        for cluster in nameless:
            rows = members.groups[cluster]
            here = used[rows].sum(axis=0)
            f1 = here / (everywhere + len(rows))
            names[cluster] = plural(text.vocabulary[f1.argmax()]) if here.any() else ""
    return clusters.map(names).map(capitalised)


def _from_heads(group: pd.DataFrame, min_share: float) -> str:
    """`Cushion covers` if most titles end so, or `Mugs & cups` if it takes two nouns."""
    shares = group["head"].value_counts(normalize=True).drop("", errors="ignore")
    titles = [group[group["head"] == head] for head in shares.index[:2]]
    nouns = [plural(alike["noun"].mode()[0]) for alike in titles]
    if shares[:1].sum() >= min_share:
        modifiers = titles[0]["modifier"].value_counts()
        usual = modifiers.iloc[0] > max(1, 0.7 * len(group))
        return f"{modifiers.index[0] if usual else ''} {nouns[0]}".strip()
    return " & ".join(nouns) if shares[:2].sum() >= min_share / 2 else ""
