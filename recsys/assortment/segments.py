"""The ways to split a type: by price band, colour family, size, brand or gender."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dataset.columns import TEXT
from dataset.errors import InputError
from recsys.assortment.config import CONFIG
from recsys.assortment.phrases import money
from recsys.assortment.ranges import Range
from recsys.assortment.types import colour_families, size_labels
from recsys.core.arrays import Floats, Ints

NO_SCALE = -1
"""The scale of an unknown segment."""
_ROUND_PRICES = np.outer(10.0 ** np.arange(-1, 13), [1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8]).ravel()


@dataclass(frozen=True)
class Split:
    column: str
    phrase: str
    """A row's name, from its type and its segment."""
    values: Callable[[Sequence[Range]], list[pd.Series]]
    """For each range, ours first, the segment of each variant; empty if it is unknown."""
    has_scales: bool = False
    """Whether a segment compares only with some others: size M with L, but not with 38."""

    @property
    def noun(self) -> str:
        return self.column.replace("_", " ")

    def segments(self, ranges: Sequence[Range]) -> list[pd.DataFrame]:
        """For each range, each variant's product `row`, `type`, `segment` and `scale`."""
        offsets = np.cumsum([0, *(len(r.shop) for r in ranges)])
        variants = pd.concat(
            pd.DataFrame({"row": r.variant_rows, "type": _of_variants(r.types, r)}).assign(
                segment=values, shop=shop, product=r.variant_rows + offsets[shop]
            )
            for shop, (r, values) in enumerate(zip(ranges, self.values(ranges), strict=True))
        )
        known = (variants["segment"] != "").to_numpy()
        scales = np.where(known, 0, NO_SCALE)
        if self.has_scales and known.any():
            scales[known] = _scales(variants[known])
        variants["scale"] = scales
        return [rows[["row", "type", "segment", "scale"]] for _, rows in variants.groupby("shop")]


def _scales(variants: pd.DataFrame) -> Ints:
    """Within a type, the sizes that some product offers side by side are on one scale.

    Those that never stand beside another, as where each is a product of its own, share scale 0.
    """
    sizes = variants.groupby(["type", "segment"]).ngroup().to_numpy()
    offered = sparse.csr_array((np.ones(len(sizes)), (variants["product"], sizes)))
    _, components = connected_components(offered.T @ offered, directed=False)
    return np.where(np.bincount(components)[components] > 1, components + 1, 0)[sizes]


def _price_bands(ranges: Sequence[Range]) -> list[pd.Series]:
    """Each type has bands of its own, which all shops share."""
    currencies = sorted({r.currency for r in ranges if r.prices.notna().any()})
    if len(currencies) > 1:
        named = " and ".join(currency or "no stated currency" for currency in currencies)
        raise InputError(
            f"price bands need one currency, and the prices are in {named}; "
            "give --rate, or --currency for those that name none"
        )
    products = pd.concat(
        [pd.DataFrame({"type": r.types, "price": r.prices}) for r in ranges],
        keys=range(len(ranges)),
    )
    prices, is_ours = products["price"].to_numpy(), np.arange(len(products)) < len(ranges[0].shop)
    bands = np.full(len(products), "", object)
    for members in products.groupby("type").indices.values():
        rows = np.compress(~np.isnan(prices[members]), members)
        limits = _band_limits(prices[rows[is_ours[rows]]], prices[rows[~is_ours[rows]]])
        names = np.array(_band_names(limits, "".join(currencies)), object)
        bands[rows] = names[np.searchsorted(limits, prices[rows], side="right")]
    by_shop = pd.Series(bands, products.index, TEXT)
    return [_of_variants(by_shop[number], r) for number, r in enumerate(ranges)]


def _band_limits(ours: Floats, theirs: Floats) -> Floats:
    """Round prices that cut their range evenly, or where ours ends if theirs goes well beyond."""
    prices = theirs if len(theirs) else ours
    if not len(prices):
        return prices
    quantiles = np.quantile(prices, np.arange(1, CONFIG.price_bands) / CONFIG.price_bands)
    limits = _ROUND_PRICES[np.abs(np.log(_ROUND_PRICES / quantiles[:, None])).argmin(axis=1)]
    if len(ours):
        below = _ROUND_PRICES[ours.min() >= _ROUND_PRICES].max(initial=0)
        above = _ROUND_PRICES[ours.max() < _ROUND_PRICES].min(initial=np.inf)
        half_a_band = 0.5 / CONFIG.price_bands
        if np.mean(prices < below) >= half_a_band:
            limits[0] = below
            limits = limits[limits >= below]
        if np.mean(prices >= above) >= half_a_band:
            limits = np.append(limits[: max(len(limits) - 1, 1)], above)
            limits = limits[limits <= above]
    both = np.concatenate([ours, theirs])
    return np.unique(limits[(limits > both.min()) & (limits <= both.max())])


def _band_names(limits: Floats, currency: str) -> list[str]:
    amounts = [money(limit, currency) for limit in limits]
    if not amounts:
        return ["at any price"]
    between = (f"from {low} to under {high}" for low, high in pairwise(amounts))
    return [f"under {amounts[0]}", *between, f"at {amounts[-1]} or more"]


def _colours(ranges: Sequence[Range]) -> list[pd.Series]:
    return [
        _or_products(colour_families(r.shop.variants["colour"]), r, "colour_family") for r in ranges
    ]


def _sizes(ranges: Sequence[Range]) -> list[pd.Series]:
    return [_or_products(size_labels(r.shop.variants["size"]), r, "size") for r in ranges]


def _genders(ranges: Sequence[Range]) -> list[pd.Series]:
    return [_of_variants(r.attributes["gender"], r) for r in ranges]


def _brands(ranges: Sequence[Range]) -> list[pd.Series]:
    """In the first spelling that any shop has."""
    keys = pd.concat([r.shop.brand_keys for r in ranges], ignore_index=True)
    brands = pd.concat([r.shop.products["brand"] for r in ranges], ignore_index=True)
    spelling = brands.mask(keys == "", "").groupby(keys).first()
    return [_of_variants(r.shop.brand_keys.map(spelling), r) for r in ranges]


def _of_variants(of_products: pd.Series, owner: Range) -> pd.Series:
    return of_products.take(owner.variant_rows).reset_index(drop=True)


def _or_products(of_variants: pd.Series, owner: Range, attribute: str) -> pd.Series:
    """A product none of whose variants has the attribute may still have it itself."""
    stated = (of_variants != "").groupby(owner.variant_rows).transform("any")
    return of_variants.where(stated, _of_variants(owner.attributes[attribute], owner))


def _whole(ranges: Sequence[Range]) -> list[pd.Series]:
    return [pd.Series("all", r.shop.variants.index, TEXT) for r in ranges]


UNSPLIT = Split("", "{}", _whole)
SPLITS = {
    "price": Split("price_band", "{} {}", _price_bands),
    "colour": Split("colour", "{} in {}", _colours),
    "size": Split("size", "{} in size {}", _sizes, has_scales=True),
    "brand": Split("brand", "{} by {}", _brands),
    "gender": Split("gender", "{} for {}", _genders),
}
