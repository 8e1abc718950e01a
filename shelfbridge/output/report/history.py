"""The rivals' changes, and each product's price over time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dataset.changes import DROPPED, NEW, REPRICED
from shelfbridge.output.report.contents import Contents, History


def change_table(contents: Contents) -> pd.DataFrame:
    """A row for each product, day and kind of change, the oldest first.

    The kinds are the columns of `changes --by`. Of several variants, the one that moved furthest
    stands for all.
    """
    daily = {shop: _by_product(history.events) for shop, history in _histories(contents) if shop}
    tables = [t.assign(product=contents.numbers(shop, t["id"])) for shop, t in daily.items()]
    if not tables:
        return pd.DataFrame({"product": []})
    changes = pd.concat(tables).sort_values("date", kind="stable")
    names = {"old_price": "oldPrice", "new_price": "newPrice", "relative_change": "move"}
    return changes[["product", "date", "kind", "options", "variants", "currency", *names]].rename(
        columns=names
    )


def price_history_table(contents: Contents) -> pd.DataFrame:
    """Each day on which a product's lowest price changed; it has none while it is not listed."""
    tables = [pd.DataFrame({"product": np.array([], int)})]
    for shop, history in _histories(contents):
        seen = history.observations.query("variant_id == ''")
        old, new = (seen[f"{age}_price"].where(seen[f"{age}_listed"]) for age in ("old", "new"))
        moves = seen[["id", "date"]].assign(before=old, after=new, currency=seen["new_currency"])
        products = contents.ranges[shop].shop.ids
        known = moves["id"].isin(products) | moves["id"].isin(history.dropped.ids)
        moves = moves[known & (old.fillna(0) != new.fillna(0))]
        tables.append(moves.assign(product=contents.numbers(shop, moves["id"])).drop(columns="id"))
    return pd.concat(tables)


def _histories(contents: Contents) -> Iterator[tuple[int, History]]:
    return ((shop, history) for shop, history in enumerate(contents.histories) if history)


def _by_product(events: pd.DataFrame) -> pd.DataFrame:
    change = events["change"]
    is_cut = (events["new_price"] < events["old_price"]).fillna(False)
    kind = change.mask(change == REPRICED, np.where(is_cut, "price_cuts", "price_rises"))
    of_variant = change.isin([NEW, DROPPED]) & (events["variant_id"] != "")
    events = events.assign(kind=kind.mask(of_variant, change + "_variants"))
    key = ["date", "id", "kind"]
    events["variants"] = events.groupby(key)["id"].transform("size")
    furthest = events.sort_values("relative_change", key=abs, ascending=False, kind="stable")
    return furthest.drop_duplicates(key)
