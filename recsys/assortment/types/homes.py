"""The types under which a shop keeps each head noun: its sandals may be among `Shoes`."""

import pandas as pd

from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import kinds, name_key


def familiar_heads(heads: pd.Series, types: pd.Series, config: TypeConfig) -> pd.DataFrame:
    """Head nouns by types: the share of the noun's products that each type holds.

    A noun is familiar if it names a type, or if products with a type use it not much less often
    than the others. A few strays, such as a face polish, do not make nail polish familiar.
    """
    typed = types != ""
    named = [(name_key(kind), name) for name in types[typed].unique() for kind in kinds(name)]
    uses = pd.DataFrame({"head": heads[typed], "type": types[typed]})
    by_name = pd.DataFrame(named, columns=uses.columns)
    counts = heads[typed].value_counts()
    expected = heads[~typed].value_counts(normalize=True).reindex(counts.index) * typed.sum()
    common = counts.index[(counts >= config.min_products) & (counts >= config.min_rate * expected)]
    uses = pd.concat([uses, by_name])
    uses = uses[uses["head"].isin([*common, *by_name["head"]]) & (uses["head"] != "")]
    return uses.groupby("head")["type"].value_counts(normalize=True).unstack(fill_value=0)


def without_strays(heads: pd.Series, types: pd.Series, config: TypeConfig) -> pd.Series:
    """Two `Cardigans` join `Knitwear` if that is where the shop keeps nearly all its cardigans."""
    sizes = types[types != ""].value_counts()
    named = heads.isin(sizes.index.map(name_key)) & (types != "")
    counts = types[named].groupby(heads[named]).value_counts()
    homes = {head: (home, count) for (head, home), count in counts.sort_values().items()}
    moves = {}
    for name, size in sizes.items():
        home, count = homes.get(name_key(name), (name, 0))
        if count >= config.stray_ratio * size:
            moves[name] = home
    return types.replace(moves)
