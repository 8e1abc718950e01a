"""New types: grouping the products that fit no known type, and naming each group."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from dataset.columns import TEXT
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.lexicon import VAGUE_NOUNS
from recsys.assortment.types.names import capitalised, name_key, plural
from recsys.assortment.types.vectors import distinct, one_hot, words
from recsys.core.arrays import Singles
from recsys.core.similarity import normalize_sparse

_ADJECTIVE = re.compile(r"\w{4}(able|ible|ed|ous|less)$")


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
        return pd.Series("1", affinity.index, TEXT)
    tree = linkage(squareform((1 - affinity.to_numpy()).clip(min=0), checks=False), "average")
    return pd.Series(fcluster(tree, 1 - min_affinity, "distance"), affinity.index).astype(TEXT)


def names(products: pd.DataFrame, clusters: pd.Series, config: TypeConfig) -> pd.Series:
    """Each cluster's name: from its head nouns or, failing those, its most distinctive word."""
    members = dict(list(products.loc[clusters.index].groupby(clusters)))
    found = {cluster: _from_heads(group, config) for cluster, group in members.items()}
    if nameless := {cluster: members[cluster].index for cluster in found if not found[cluster]}:
        found |= zip(nameless, _from_words(products, nameless.values(), config), strict=True)
    return pd.Series({cluster: capitalised(name) for cluster, name in found.items()}, dtype=TEXT)


def _from_heads(group: pd.DataFrame, config: TypeConfig) -> str:
    """`Cushion covers` if the titles end so, or `Mugs & cups` if it takes two nouns."""
    counts = group["head"][group["noun"].map(_may_be_noun).astype(bool)].value_counts()[:2]
    shares = counts[counts >= min(2, len(group))].cumsum() / len(group)
    if not (shares >= config.name_share).any():
        return ""
    titles = [group[group["head"] == head] for head in shares.index]
    nouns = [plural(alike["noun"].mode()[0]) for alike in titles]
    if shares.iloc[0] <= config.name_share:
        return " & ".join(nouns)
    modifier = titles[0]["modifier"].mode()[0]
    count = (titles[0]["modifier"] == modifier).sum()
    if shares.index[0] in map(name_key, VAGUE_NOUNS):
        is_compound = count >= config.name_share * len(group)
    else:
        is_compound = count >= max(config.min_judged, config.compound_share * len(group))
    return f"{modifier} {nouns[0]}" if is_compound and _may_be_noun(modifier) else nouns[0]


def _from_words(
    products: pd.DataFrame, clusters: Iterable[pd.Index], config: TypeConfig
) -> Iterator[str]:
    """The word that best picks out each cluster, by F1: `Helmets`, or else `Hair products`."""
    text = words(
        products["title"] + " " + products["description"].str[: config.description_characters]
    )
    used = text.counts() > 0
    everywhere = used.sum(axis=0)
    usable = np.array([word.isalpha() and _may_be_noun(word) for word in text.vocabulary], bool)
    heads = products["head"].value_counts()
    for rows in clusters:
        here = used[rows].sum(axis=0) * usable
        here[here < max(2, config.name_share / 2 * len(rows))] = 0
        if not here.any():
            yield ""
            continue
        best = (here / (everywhere + len(rows))).argmax()
        word = text.vocabulary[best]
        is_head = heads.get(name_key(word), 0) >= everywhere[best] * config.name_share
        yield plural(word) if is_head or word.endswith("s") else f"{word} products"


def _may_be_noun(word: str) -> bool:
    return bool(word) and not _ADJECTIVE.search(word)
