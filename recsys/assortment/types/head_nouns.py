"""The types under which a shop keeps each head noun: its sandals may be among `Shoes`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import kinds, name_key


@dataclass(frozen=True)
class HeadNouns:
    shares: pd.DataFrame
    """Head nouns by types: the share of the noun's products that each type holds."""
    rates: pd.Series
    """How often products with a type use each noun, beside 1 for those without."""

    @classmethod
    def of(cls, heads: pd.Series, types: pd.Series) -> Self:
        """A noun that is a type's name has an infinite rate, and one that is used once has none."""
        typed = types != ""
        uses = pd.DataFrame({"head": heads, "type": types})[typed & (heads != "")]
        named = [(name_key(kind), name) for name in types[typed].unique() for kind in kinds(name)]
        by_name = pd.DataFrame(named, columns=uses.columns)
        counts = uses["head"].value_counts()
        rates = counts[counts > 1] / typed.sum() / heads[~typed].value_counts(normalize=True)
        rates = pd.Series(np.inf, by_name["head"].unique()).combine_first(rates.dropna())
        uses = pd.concat([uses[uses["head"].isin(rates.index)], by_name])
        shares = uses.groupby("head")["type"].value_counts(normalize=True).unstack(fill_value=0)
        return cls(shares, rates)

    def familiar(self, min_rate: float) -> pd.DataFrame:
        """Rows of `shares`. A few strays, such as a face polish, leave nail polish unfamiliar."""
        return self.shares.loc[self.rates.index[self.rates >= min_rate]]


def without_strays(heads: pd.Series, types: pd.Series, config: TypeConfig) -> pd.Series:
    """Two `Cardigans` join `Knitwear` if that is where the shop keeps nearly all its cardigans."""
    sizes = types[types != ""].value_counts()
    uses = pd.DataFrame({"head": heads, "type": types})[(types != "") & (heads != "")]
    homes = uses.value_counts().reset_index().drop_duplicates("head").set_index("head")
    homes = homes.reindex(sizes.index.map(name_key)).set_axis(sizes.index)
    moves = homes["type"][homes["count"] >= config.stray_ratio * sizes]
    return types.replace(moves.to_dict())
