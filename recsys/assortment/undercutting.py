"""A rival's events beside our prices for the same products."""

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.changes import NEW, REPRICED, RESTOCKED
from dataset.normalize.currency_signs import kept_currency
from recsys.assortment.prices import overlap_table
from recsys.matching import SAME, Matches

_VARIANT = ["id", "variant_id"]


def beside_our_prices(events: pd.DataFrame, rival: Catalogue, matches: Matches) -> pd.DataFrame:
    """The events of matched products, with `our_id`, `our_price` and the depth of the `undercut`.

    `rival` is the right shop of `matches` before any conversion: our price is given for the
    rival's pack and in its currency, like the event's.
    """
    overlap = overlap_table(matches).rename(columns={"variant": "variant_id"})
    same = overlap[overlap["relation"] == SAME]
    our_ids = same.drop_duplicates("id").set_index("id")["our_id"]
    shared = events[events["id"].isin(our_ids.index)]
    ours = _our_prices(same, rival)

    def price_for(variant_ids: pd.Series) -> pd.Series:
        keys = pd.MultiIndex.from_arrays([shared["id"], variant_ids])
        return ours.reindex(keys).set_axis(shared.index)

    # A pair that names no variant stands for all of them.
    whole = same.loc[same["variant_id"] == "", "id"]
    our_price = price_for(shared["variant_id"].mask(shared["id"].isin(whole), ""))
    currency = rival.products["currency"].take(rival.rows_of(shared["id"])).set_axis(shared.index)
    our_price = our_price.where(kept_currency(currency, shared["currency"]))
    on_offer = shared["change"].isin([NEW, REPRICED, RESTOCKED]) & (shared["new_price"] > 0)
    depth = (1 - shared["new_price"] / our_price).clip(lower=0).round(4)
    return shared.assign(
        our_id=our_ids.reindex(shared["id"]).array,
        our_price=our_price,
        undercut=depth.where(on_offer.fillna(False)),
    )


def _our_prices(same: pd.DataFrame, rival: Catalogue) -> pd.Series:
    """For each of their variants, and for each product as its cheapest variant."""
    variants = rival.variants.rename(columns={"product_id": "id", "id": "variant_id"})
    products = rival.products[["id", "price"]].assign(variant_id="")
    prices = pd.concat([variants[products.columns], products]).drop_duplicates(_VARIANT)
    # Their price for as much as our pack holds. Its ratio to ours holds in any currency.
    for_our_pack = same["price"].where(same["unit"] == "", same["our_price"] - same["difference"])
    ratio = (same["our_price"] / for_our_pack).where(same["difference"].notna())
    pairs = same[_VARIANT].assign(ratio=ratio).merge(prices, on=_VARIANT)
    cheapest = pairs.drop(columns="variant_id").merge(products, on=["id", "price"])
    offers = pd.concat([pairs, cheapest], ignore_index=True)
    ours = (offers["price"] * offers["ratio"]).round(2)
    return ours.groupby([offers["id"], offers["variant_id"]]).min()
