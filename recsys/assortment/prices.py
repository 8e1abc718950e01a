"""The prices of the products that two shops both sell."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.normalize.numbers import currency_code
from recsys.core.pairs import Pairs
from recsys.matching import SAME, UNSURE, Matches


def in_one_currency(
    shops: Sequence[Catalogue], currency: str = "", rates: Mapping[str, float | str] | None = None
) -> list[Catalogue]:
    """Prices that name no currency take `currency`, and those with one of `rates` are converted.

    A rate is the worth of one unit in the shops' commonest currency that has no rate.
    """
    factors = {_code(code): _rate(code, rate) for code, rate in (rates or {}).items()}
    stated = [shop.products["currency"].replace("", currency and _code(currency)) for shop in shops]
    unrated = (codes[~codes.isin([*factors, ""])].mode() for codes in stated)
    target = next((codes[0] for codes in unrated if len(codes)), "")
    return [
        _converted(shop, codes, factors, target) for shop, codes in zip(shops, stated, strict=True)
    ]


def overlap_table(matches: Matches) -> pd.DataFrame:
    """What both sell, or may. Only a `same` row in one currency has a `difference`."""
    pairs = Pairs.concatenate([matches.same, matches.unsure])
    ours = matches.left.products.iloc[pairs.rows].reset_index(drop=True)
    theirs = matches.right.products.iloc[pairs.columns].reset_index(drop=True)
    same = np.arange(len(ours)) < len(matches.same.rows)
    priced = ((ours["price"] > 0) & (theirs["price"] > 0)).fillna(False)
    comparable = same & priced & (ours["currency"] == theirs["currency"])
    difference = (ours["price"] - theirs["price"]).where(comparable)
    return pd.DataFrame(
        {
            "our_id": ours["id"],
            "id": theirs["id"],
            "score": pairs.scores,
            "relation": np.where(same, SAME, UNSURE),
            "our_title": ours["title"],
            "title": theirs["title"],
            "our_price": ours["price"],
            "our_currency": ours["currency"],
            "price": theirs["price"],
            "currency": theirs["currency"],
            "difference": difference.round(2),
            "relative_difference": (difference / theirs["price"]).round(4),
        }
    )


def price_table(matches: Matches) -> pd.DataFrame:
    """The overlap whose prices can be compared, with our dearest first."""
    priced = overlap_table(matches).dropna(subset="difference")
    return priced.sort_values(
        "relative_difference", ascending=False, kind="stable", ignore_index=True
    )


def price_index(prices: pd.DataFrame) -> float:
    """Our prices over theirs, as a geometric mean in which each product counts once.

    `prices` is any rows of `price_table`. 1.05 means that we are 5% dearer; no rows give NaN.
    """
    ratios = np.log1p(prices["relative_difference"].astype(float))
    return math.exp(pd.Series(ratios).groupby(prices["our_id"]).mean().mean())


def price_caveats(matches: Matches) -> Iterator[str]:
    """Which prices could not be compared, and why."""
    shops, overlap = (matches.left, matches.right), overlap_table(matches)
    priced = overlap[overlap["relation"] == SAME].dropna(subset=["our_price", "price"])
    if unpriced := [shop.name for shop in shops if shop.products["price"].isna().all()]:
        yield f"There are no prices for {' or '.join(unpriced)}, so none could be compared."
    elif mixed := (priced["our_currency"] != priced["currency"]).sum():
        yield (
            f"Prices that are not stated in the same currency were not compared ({mixed:,} of the "
            "products that both sell). If a file names no currency, give it with --currency."
        )
    elif len(priced) and (priced["currency"] == "").all():
        yield "Neither shop names its currency. Prices are compared as if it were the same."


def _rate(code: str, rate: float | str) -> float:
    try:
        if 0 < float(rate) < math.inf:
            return float(rate)
    except ValueError:
        pass
    raise InputError(f"the rate of {code} must be a number above zero, such as 1.08, not {rate!r}")


def _code(text: str) -> str:
    if code := currency_code(text):
        return code
    raise InputError(f"{text!r} is not a currency; give a code of three letters, such as USD")


def _converted(
    shop: Catalogue, codes: pd.Series, factors: Mapping[str, float], target: str
) -> Catalogue:
    products = shop.products.assign(
        price=shop.products["price"] * codes.map(factors).astype(float).fillna(1),
        currency=codes.mask(codes.isin(list(factors)), target),
    )
    return replace(shop, products=products)
