"""The prices of the products that two shops both sell, variant by variant."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.normalize.currency_signs import may_be_one
from dataset.normalize.quantities import AMOUNT
from recsys.core.arrays import Ints, Mask
from recsys.matching import (
    ANY,
    MAX_VARIANTS,
    NONE,
    OTHER_PACK,
    SAME,
    UNSURE,
    Matches,
    pack_sizes,
    variant_pairs,
)

_OF_A_VARIANT = ("variant", "options", "size", "colour", "sku")
_REMARKS = {
    OTHER_PACK: "; packs differ, so unit prices are compared",
    ANY: "; one shop names no variant, and the other's cost the same",
    NONE: "; no variant is known to be in both shops",
}


def paired_variants(matches: Matches) -> pd.DataFrame:
    """What both sell, or may. Only a `same` row with comparable prices has a `difference`.

    That is left less right, for as much as the left pack holds.
    """
    found = variant_pairs(matches.left, matches.right, matches.pairs)
    pair, kind = found["pair"].to_numpy(), found["kind"]
    unnamed, repacked = kind.isin([ANY, NONE]).to_numpy(), (kind == OTHER_PACK).to_numpy()
    left = _side(matches.left, found["ours"].to_numpy(), unnamed)
    right = _side(matches.right, found["theirs"].to_numpy(), unnamed)

    texts = (side.loc[repacked, ["options", "size", "title"]].to_numpy() for side in (left, right))
    packs = pd.DataFrame(
        map(pack_sizes, *texts, strict=True), found.index[repacked], ["left", "right", "dimension"]
    ).reindex(found.index)
    by_amount = packs["dimension"] == AMOUNT
    units = packs[["left", "right"]].astype(float).div(np.where(by_amount, 100, 1), axis=0)
    left["unit_price"] = (left["price"] / units["left"]).round(4)
    right["unit_price"] = (right["price"] / units["right"]).round(4)

    priced = ((left["price"] > 0) & (right["price"] > 0)).fillna(False)
    comparable = (
        priced
        & matches.is_same[pair]
        & (kind != NONE)
        & _in_one_currency(left["currency"], right["currency"])
    )
    their_price = right["price"] * (units["left"] / units["right"]).fillna(1)
    difference = (left["price"] - their_price).where(comparable)

    def both(*names: str) -> dict[str, pd.Series]:
        sides = {"left": left, "right": right}
        return {f"{side}_{name}": table[name] for name in names for side, table in sides.items()}

    return pd.DataFrame(
        {
            **both("id"),
            "score": matches.pairs.scores[pair],
            "relation": pd.array(np.where(matches.is_same[pair], SAME, UNSURE), "str"),
            "reason": pd.Series(matches.reasons[pair], dtype="str")
            + kind.map(_REMARKS).fillna("").astype("str"),
            **both("title", "options", "price", "currency"),
            "difference": difference.round(2) + 0,  # or a tiny negative one prints as -0.0
            "relative_difference": (difference / their_price).round(4) + 0,
            **both("unit_price"),
            "unit": pd.array(np.select([by_amount, repacked], ["100 g or ml", "piece"], ""), "str"),
            **both("brand", "size", "colour", "variant", "sku", "url"),
        }
    )


def overlap_table(matches: Matches) -> pd.DataFrame:
    """`paired_variants` in the words of `gaps`: `our_price` and `price`, and so on."""
    return paired_variants(matches).rename(
        columns=lambda name: name.replace("left_", "our_").removeprefix("right_")
    )


def price_table(matches: Matches) -> pd.DataFrame:
    """The overlap whose prices can be compared, with our dearest first."""
    priced = overlap_table(matches).dropna(subset="difference")
    return priced.sort_values(
        "relative_difference", ascending=False, kind="stable", ignore_index=True
    )


def price_indexes(prices: pd.DataFrame, by: list[str]) -> pd.Series:
    """For each group: our prices over theirs, as a geometric mean that counts each product once.

    `prices` is any rows of `price_table`. 1.05 means that we are 5% dearer.
    """
    ratios = np.log1p(prices["relative_difference"].astype(float).clip(lower=-0.9999))
    by_product = prices.assign(ratio=ratios).groupby([*by, "our_id"])["ratio"].mean()
    return by_product.groupby(level=by).mean().map(math.exp)


def price_caveats(matches: Matches) -> Iterator[str]:
    """Which prices could not be compared, and why."""
    shops = matches.left, matches.right
    for shop, rows in zip(shops, (matches.same.rows, matches.same.columns), strict=True):
        sizes = shop.variants["product_id"].value_counts().drop(shop.ids.take(rows))
        for product, size in sizes[sizes > MAX_VARIANTS][:1].items():
            yield (
                f"{shop.name}'s {product!r} has {size:,} variants. Beyond {MAX_VARIANTS}, they are "
                "found among another shop's separate products only by barcode."
            )
    if unpriced := [shop.name for shop in shops if shop.products["price"].isna().all()]:
        yield f"There are no prices for {' or '.join(unpriced)}, so none could be compared."
        return
    ours, theirs = (
        shop.products[["price", "currency"]].take(rows).reset_index(drop=True)
        for shop, rows in zip(shops, (matches.same.rows, matches.same.columns), strict=True)
    )
    priced = ours["price"].notna() & theirs["price"].notna()
    mixed = priced & ~_in_one_currency(ours["currency"], theirs["currency"])
    codes = pd.concat([ours["currency"][mixed], theirs["currency"][mixed]]).unique().tolist()
    if mixed.any():
        remedy = (
            "If a file names no currency, give it with --currency."
            if "" in codes
            else f"--rate {codes[-1]}=... gives the worth of one {codes[-1]} in {codes[0]}."
        )
        yield (
            f"Prices that are not stated in the same currency were not compared ({mixed.sum():,} "
            f"of the products that both sell). {remedy}"
        )
    elif priced.any() and (ours["currency"] + theirs["currency"] == "")[priced].all():
        yield "Neither shop names its currency. Prices are compared as if it were the same."
    if unsure := len(matches.unsure.rows):
        yield f"Pairs that may be one product are `unsure`, and were not priced: {unsure:,}."


def _in_one_currency(ours: pd.Series, theirs: pd.Series) -> Mask:
    return np.fromiter(
        map(may_be_one, ours.tolist(), theirs.tolist(), strict=True), bool, len(ours)
    )


def _side(shop: Catalogue, rows: Ints, unnamed: Mask) -> pd.DataFrame:
    """The variants in `rows`, with their products' columns. An `unnamed` one stands for several."""
    variants = shop.variants.take(rows).reset_index(drop=True).rename(columns={"id": "variant"})
    owners = shop.rows_of(variants["product_id"])
    products = shop.products[["id", "title", "brand", "currency", "url"]].take(owners)
    several = unnamed & (variants["variant"] != "").to_numpy()
    described = {name: variants[name].mask(several, "") for name in _OF_A_VARIANT}
    return products.reset_index(drop=True).assign(price=variants["price"], **described)
