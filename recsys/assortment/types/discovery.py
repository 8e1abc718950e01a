"""New types: grouping the products that fit no known type, and naming each group."""

import re

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from dataset.columns import TEXT
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import capitalised, plural
from recsys.assortment.types.vectors import distinct, one_hot, words
from recsys.core.arrays import Singles
from recsys.core.similarity import normalize_sparse

_ADJECTIVE = re.compile(r"(able|ible|ed|ic|ous|less)$")


def affinities(kernel: Singles, groups: pd.Series, config: TypeConfig) -> pd.DataFrame:
    """The similarity between groups over that within them. `groups` is indexed by kernel row.

    Two halves of one type have 1, however varied that type is.
    """
    means = normalize_sparse(sparse.csr_array(one_hot(groups).T))
    among = kernel[np.ix_(groups.index, groups.index)]
    between, sizes = means @ (means @ among).T, np.diff(means.indptr)
    # Without each product's similarity to itself, and as if each group had one more usual pair.
    total = between.diagonal() * sizes**2 - means @ among.diagonal() * sizes
    within = (total + 2 * config.usual_similarity) / (sizes * (sizes - 1) + 2)
    scale = np.sqrt(within.clip(min=1e-3))
    return pd.DataFrame(between / np.outer(scale, scale), distinct(groups), distinct(groups))


def clustered(affinity: pd.DataFrame, min_affinity: float) -> pd.Series:
    """Each group's cluster, by average linkage."""
    if len(affinity) < 2:
        return pd.Series("1", affinity.index, TEXT)
    tree = linkage(squareform((1 - affinity.to_numpy()).clip(min=0), checks=False), "average")
    return pd.Series(fcluster(tree, 1 - min_affinity, "distance"), affinity.index).astype(TEXT)


def names(products: pd.DataFrame, clusters: pd.Series, config: TypeConfig) -> pd.Series:
    """Each cluster's name: from its head nouns or, failing those, its most distinctive word."""
    members = dict(list(products.loc[clusters.index].groupby(clusters)))
    found = {cluster: _from_heads(group, config) for cluster, group in members.items()}
    if nameless := [cluster for cluster, name in found.items() if not name]:
        text = words(products["title"] + " " + products["description"])
        used = text.counts() > 0
        everywhere = used.sum(axis=0)
        for cluster in nameless:
            rows = members[cluster].index
            here = used[rows].sum(axis=0) * np.asarray(text.vocabulary.str.isalpha())
            if here.max(initial=0) > 1:
                found[cluster] = plural(text.vocabulary[(here / (everywhere + len(rows))).argmax()])
    return pd.Series({cluster: capitalised(name) for cluster, name in found.items()}, dtype=TEXT)


def _from_heads(group: pd.DataFrame, config: TypeConfig) -> str:
    """`Cushion covers` if the titles end so, or `Mugs & cups` if it takes two nouns."""
    counts = group["head"].value_counts().drop("", errors="ignore")[:2]
    shares = counts[counts >= min(2, len(group))].cumsum() / len(group)
    titles = [group[group["head"] == head] for head in shares.index]
    nouns = [plural(alike["noun"].mode()[0]) for alike in titles]
    if nouns and shares.iloc[0] >= config.name_share:
        modifier, count = next(iter(titles[0]["modifier"].value_counts().items()))
        is_compound = count > max(2, config.compound_share * len(group))
        return (
            f"{modifier} {nouns[0]}".strip()
            if is_compound and not _ADJECTIVE.search(str(modifier))
            else nouns[0]
        )
    return " & ".join(nouns) if nouns and shares.iloc[-1] >= config.name_share / 2 else ""
