"""How much a product is wanted, as far as a shop's pages and their history show."""

from collections.abc import Callable

import pandas as pd

from recsys.assortment.phrases import counted, percent
from recsys.assortment.ranges import Range

_WORDING: dict[str, Callable[[float], str]] = {
    "reviews": lambda count: counted(count, "review"),
    "reviews_gained": lambda count: f"{counted(count, 'review')} gained lately",
    "links": lambda count: f"shown with {counted(count, 'product')}",
    "listing": lambda place: f"no. {place:,.0f} in its listing",
    "listing_climb": lambda places: f"up {counted(places, 'place')} in its listing",
    "sold_out_at_full_price": lambda times: f"sold out at full price{_how_often(times)}",
    "restocked": lambda times: f"restocked{_how_often(times)}",
    "marked_down_in_stock": lambda depth: f"still in stock at {percent(depth)} off",
}
_LESS_IS_MORE = ["listing", "marked_down_in_stock"]
_STRONG, _LOW = 0.75, 0.35


def demand_signs(owner: Range) -> pd.DataFrame:
    """The signs that differ between this shop's products. NaN says nothing about a product."""
    return pd.concat([_standing(owner), _events(owner).where(lambda sign: sign > 0)], axis=1)


def demand(owner: Range) -> pd.Series:
    """From 0 to 1: the product's mean percentile in the signs that it shows; NaN without any."""
    signs = pd.concat([_standing(owner), _events(owner)], axis=1)
    signs = signs * [-1 if sign in _LESS_IS_MORE else 1 for sign in signs]
    return signs.rank(pct=True).where(demand_signs(owner).notna()).mean(axis=1).astype(float)


def demand_sentences(owner: Range, levels: pd.Series) -> list[str]:
    """For the products that index `levels`: their demand and its signs; empty if it is unknown."""
    signs = demand_signs(owner).loc[levels.index]
    sentences = []
    for level, values in zip(levels, signs.to_numpy(float), strict=True):
        shown = [_WORDING[sign](n) for sign, n in zip(signs.columns, values, strict=True) if n > 0]
        word = "Strong" if level >= _STRONG else "Low" if level < _LOW else "Moderate"
        sentences.append(f"{word} demand: {', '.join(shown)}." if shown else "")
    return sentences


def _standing(owner: Range) -> pd.DataFrame:
    """The signs that rank every product."""
    products = owner.shop.products
    signs = {
        # A shop that counts reviews at all shows no count where there are none.
        "reviews": products["review_count"].astype(float).fillna(0),
        "links": owner.shop.degrees.astype(float),
        "listing": products["listing_rank"].astype(float),
    }
    return _varying(pd.DataFrame(signs))


def _events(owner: Range) -> pd.DataFrame:
    """The signs that count only where they occurred."""
    if owner.trends is None:
        return pd.DataFrame(index=owner.shop.products.index)
    return _varying(owner.trends.reindex(owner.shop.ids).reset_index(drop=True))


def _varying(signs: pd.DataFrame) -> pd.DataFrame:
    return signs.loc[:, signs.nunique() > 1]


def _how_often(times: float) -> str:
    """One size in five counts as a fifth of a time."""
    return " in some variants" if times < 1 else f" {times:.0f} times" if times >= 2 else ""
