"""Merging narrow types under their hypernym: derbys and mules are `Shoes`."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.lexicon import HYPERNYMS
from recsys.assortment.types.names import name_key

_BY_HEAD = {name_key(noun): name for noun, name in HYPERNYMS.items()}


def with_hypernyms(
    products: pd.DataFrame,
    terms: sparse.csr_array,
    types: pd.Series,
    listed: pd.Series,
    config: TypeConfig,
) -> pd.Series:
    """Narrow types join our broad one, or else the small ones among them join each other.

    `listed` has the types that categories and corrections gave. Ours among them stay as they are.
    """
    heads = products["head"]
    hypernyms = heads.map(_BY_HEAD)
    ours = listed[(products["shop"] == 0) & (listed != "")].unique()
    our_names = {name_key(name): name for name in ours}
    for hypernym in hypernyms.dropna().unique():
        styles = hypernyms == hypernym
        shares = styles.groupby(types).mean().drop("", errors="ignore")
        narrow = shares.index[shares >= config.name_share]
        related = [name for name in narrow if _is_related(terms, types == name, styles, config)]
        if home := our_names.get(name_key(hypernym)):
            if heads[styles & (listed == home)].nunique() > 1:
                # A name of two words may be another thing altogether, as `Sleeping bags` are.
                found = [name for name in related if len(name.split()) != 2]
                types = types.mask(types.isin(found) & ~types.isin(listed.unique()), home)
        elif not narrow.isin(ours).any():
            sizes = types.value_counts()
            small = types.isin([name for name in related if sizes[name] <= config.max_fragment])
            if types[small].nunique() > 1 and heads[small & styles].nunique() > 1:
                homes = [*narrow, *listed[styles & (listed != "")].unique()]
                strays = styles & (listed == "") & ~types.isin(homes)
                types = types.mask(small | strays, hypernym)
    return types


def _is_related(
    terms: sparse.csr_array, members: pd.Series, styles: pd.Series, config: TypeConfig
) -> bool:
    """Whether a type is more like the other styles than like the rest, as bicycle pumps are not."""
    similarity = pd.Series(terms @ terms[np.flatnonzero(members)].mean(axis=0))[~members]
    among = similarity[styles].mean()
    return bool(among > config.min_relatedness * similarity[~styles].mean())
