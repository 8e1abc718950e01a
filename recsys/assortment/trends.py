"""Signs of demand that only show over time. Most shops give no others."""

import pandas as pd
from pydantic import Field

from dataset.catalogue import Catalogue
from dataset.changes import RESTOCKED, SOLD_OUT
from recsys.core.parameters import Parameters

_VARIANT = ["id", "variant_id", "currency"]


class TrendConfig(Parameters):
    days: int = Field(90, gt=0)
    """How far back from a shop's latest snapshot the signs are read: about one season."""


def trends(shop: Catalogue, events: pd.DataFrame, observations: pd.DataFrame) -> pd.DataFrame:
    """The signs of each product, by id. One that the shop does not give is NaN throughout.

    A sell-out or restock of one variant in five counts as a fifth. `listing_climb` is in places,
    and `marked_down_in_stock` is the mean depth of the markdown over the product's variants.
    """
    ids = pd.Index(shop.ids, name="id")
    variants = shop.variants[shop.variants["published"]]
    variant_counts = variants["product_id"].value_counts()
    share = (1 / events["id"].map(variant_counts).astype(float)).where(
        events["variant_id"] != "", 1.0
    )
    earlier_price = events["old_price"].fillna(0).groupby([events[c] for c in _VARIANT]).cummax()
    at_full_price = _markdown(events["new_price"], events["list_price"], earlier_price) == 0
    by_product = observations[observations["variant_id"] == ""].set_index("id")
    amounts = {
        "sold_out_at_full_price": share[(events["change"] == SOLD_OUT) & at_full_price],
        "restocked": share[events["change"] == RESTOCKED],
    }
    amounts = {name: times.set_axis(events["id"][times.index]) for name, times in amounts.items()}
    amounts |= {
        "reviews_gained": by_product["new_review_count"] - by_product["old_review_count"],
        "listing_climb": by_product["old_listing_rank"] - by_product["new_listing_rank"],
        "marked_down_in_stock": _markdowns_in_stock(shop, variants, events),
    }
    signs = pd.DataFrame(
        {
            name: amount.astype(float).groupby(level=0).sum().reindex(ids, fill_value=0.0)
            for name, amount in amounts.items()
        }
    )
    return signs.loc[:, signs.any()].reindex(columns=signs.columns)


def _markdowns_in_stock(shop: Catalogue, variants: pd.DataFrame, events: pd.DataFrame) -> pd.Series:
    """Each variant's part of its product's mean markdown, by product id."""
    ids = variants["product_id"]
    currencies = shop.products["currency"].array.take(shop.rows_of(ids))
    keys = pd.MultiIndex.from_arrays([ids, variants["id"], currencies])
    earlier_price = events.groupby(_VARIANT)["old_price"].max().reindex(keys)
    depth = _markdown(variants["price"], variants["list_price"], earlier_price.set_axis(ids.index))
    in_stock = depth.where(variants["available"].fillna(True), 0)
    return (in_stock / ids.groupby(ids).transform("size")).set_axis(ids)


def _markdown(price: pd.Series, list_price: pd.Series, earlier_price: pd.Series) -> pd.Series:
    """The share off the full price: the list price, or the highest that was asked before."""
    full_price = pd.concat([price, list_price, earlier_price], axis=1).astype(float).max(axis=1)
    return (1 - price.astype(float).where(lambda paid: paid > 0) / full_price).fillna(0)
