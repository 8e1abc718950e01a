"""Barcodes and SKUs, which say without any text whether two listings are one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from dataset.normalize.barcodes import barcode_key
from recsys.core.arrays import Mask
from recsys.core.pairs import Pairs, pair_keys
from recsys.matching.listings import Listings

_MIN_SKU = 4
"""Shorter ones are row numbers, and equal by chance."""


def barcodes(variants: pd.DataFrame) -> pd.Series:
    """Each variant's, in one spelling. Empty where it is invalid, or the shop's own."""
    typed = variants["gtin"]
    return typed.map({text: barcode_key(text) for text in typed.unique()}).astype("str")


def skus(variants: pd.DataFrame) -> pd.Series:
    plain = variants["sku"].str.casefold().str.replace(r"[\s'._/-]+", "", regex=True)
    return plain.where(plain.str.len() >= _MIN_SKU, "")


@dataclass(frozen=True)
class Identifier:
    shared: Pairs
    """The listings that have one in common, scored 1 if no other product has it and else 0."""
    is_complete: Mask
    """For each listing, whether all its variants have one."""

    @classmethod
    def of(cls, listings: Listings, keys: pd.Series, max_repeats: int) -> Self:
        """A key that many products of a shop have is a placeholder, or a whole line's."""
        owners = listings.variants["listing"].to_numpy()
        table = listings.table[["shop", "product"]].take(owners).reset_index(names="listing")
        table = table.assign(key=keys.array)[(keys != "").to_numpy()]
        table["uses"] = table.groupby(["shop", "key"])["product"].transform("nunique")
        table = table[table["uses"] <= max_repeats]
        known = np.bincount(table["listing"].to_numpy(), minlength=len(listings.table))
        table = table.drop_duplicates(["listing", "key"])
        joined = table[table["shop"] == 0].merge(table[table["shop"] == 1], on="key")
        rows, columns = joined[["listing_x", "listing_y"]].to_numpy(np.int64).T
        unique = np.asarray(joined["uses_x"] * joined["uses_y"] == 1, float)
        return cls(Pairs(rows, columns, unique).distinct(), known == np.diff(listings.starts))

    def agrees(self, pairs: Pairs, *, uniquely: bool = False) -> Mask:
        shared = self.shared[self.shared.scores >= uniquely]
        return np.isin(pair_keys(pairs.rows, pairs.columns), pair_keys(shared.rows, shared.columns))

    def differs(self, pairs: Pairs) -> Mask:
        return self.is_complete[pairs.rows] & self.is_complete[pairs.columns] & ~self.agrees(pairs)
