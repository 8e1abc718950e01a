"""What a user has said about types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from recsys.assortment.types.names import name_key


@dataclass(frozen=True)
class Corrections:
    products: Sequence[Mapping[str, str]]
    """For each shop, types by product id."""
    names: Mapping[str, str]
    """The new name of a type. Types that get the same name are merged."""

    def given(self, shops: Sequence[Catalogue]) -> pd.Series:
        """The corrected type of each product of the shops in turn; empty if it has none."""
        types = [shop.ids.map(by_id) for shop, by_id in zip(shops, self.products, strict=True)]
        return pd.concat(types, ignore_index=True).astype(TEXT).fillna("")

    def renamed(self, types: pd.Series) -> pd.Series:
        """The new name of each type; empty if it keeps its own."""
        by_key = {name_key(old): new for old, new in self.names.items()}
        return types.map({old: by_key.get(name_key(old), "") for old in types.unique()})
