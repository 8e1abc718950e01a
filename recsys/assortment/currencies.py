"""Bringing shops' prices into one currency."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.normalize.currency_signs import SHARING_A_SIGN, may_be_one
from dataset.normalize.numbers import currency_of


def in_one_currency(
    shops: Sequence[Catalogue], currency: str = "", rates: Mapping[str, float | str] | None = None
) -> list[Catalogue]:
    """Prices that name no currency take `currency`, and those with one of `rates` are converted.

    A rate is the worth of one unit in the first shop's currency, or else the next one's that has
    no rate itself.
    """
    factors = {_code(name): _rate(name, rate) for name, rate in (rates or {}).items()}
    default = currency and _code(currency)

    def named(stated: str) -> str:
        """A shared sign is filled in too, if it can stand for that currency."""
        is_vague = stated in SHARING_A_SIGN and stated not in factors
        return (
            default
            if default and (not stated or (is_vague and may_be_one(stated, default)))
            else stated
        )

    codes = [shop.products["currency"].map(named).astype("str") for shop in shops]
    unrated = (own[~own.isin([*factors, ""])].mode() for own in codes)
    target = next((commonest[0] for commonest in unrated if len(commonest)), "")
    for code in factors:
        if not any((own == code).any() for own in codes):
            stated = ", ".join(sorted(set(pd.concat(codes)) - {""})) or "no currency"
            raise InputError(f"there is a rate for {code}, but these shops' prices name {stated}")
    return [_converted(shop, own, factors, target) for shop, own in zip(shops, codes, strict=True)]


def _converted(
    shop: Catalogue, codes: pd.Series, factors: Mapping[str, float], target: str
) -> Catalogue:
    rated = codes.isin(list(factors))
    if rated.any():
        variants = shop.variants
        rates = codes.map(factors).astype(float).fillna(1).to_numpy()
        rates = rates[shop.rows_of(variants["product_id"])]
        prices = {name: (variants[name] * rates).round(4) for name in ("price", "list_price")}
        shop = shop.with_variants(variants.assign(**prices))
    return replace(shop, products=shop.products.assign(currency=codes.mask(rated, target)))


def _code(text: str) -> str:
    if code := currency_of(text):
        return code
    raise InputError(f"{text!r} is not a currency; give a code of three letters, such as USD")


def _rate(code: str, rate: float | str) -> float:
    with suppress(ValueError):
        if 0 < float(rate) < math.inf:
            return float(rate)
    raise InputError(f"the rate of {code} must be a number above zero, such as 1.08, not {rate!r}")
