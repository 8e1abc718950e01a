"""What a buyer would call a change, read from a shop's observations.

An observation holds the `old_` and `new_` value of each tracked field, for a product (whose
`variant_id` is empty) or for one of its variants.
"""

import numpy as np
import pandas as pd

from dataset.catalogue import UNCATEGORISED
from dataset.normalize.currency_signs import kept_currency

NEW, DROPPED, REPRICED, SOLD_OUT, RESTOCKED = CHANGES = (
    "new",
    "dropped",
    "repriced",
    "sold_out",
    "restocked",
)
ABSENT = "absent"
"""Not seen by a run that did not claim to be the whole shop. It is no event."""

CARRIED_OVER = {"price": ("price", "currency"), "available": ("available",)}
"""The fields that are compared with their last known value, and those that go with each."""

GROUPINGS = ("week", "category")
EVENT_COLUMNS = [
    *("date", "id", "variant_id", "change", "old_price", "new_price", "relative_change"),
    *("list_price", "currency", "title", "options", "brand", "category"),
]


def follows_gap(observations: pd.DataFrame) -> pd.Series:
    """Which observations give a price or stock to something that was listed without one."""
    return pd.concat([_is_regained(observations, f) for f in CARRIED_OVER], axis=1).any(axis=1)


def with_last_known(observations: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """With the old values from before each gap, which the same products' `history` has."""
    observations, key = observations.copy(), ["id", "variant_id"]
    for field, carried in CARRIED_OVER.items():
        was_known, is_known = (_is_known(history, age, field) for age in ("old", "new"))
        earlier = history.assign(is_lost=~is_known)[was_known | is_known].sort_values("snapshot")
        regained = observations.loc[_is_regained(observations, field), ["snapshot", *key]]
        last = pd.merge_asof(regained, earlier, "snapshot", by=key, allow_exact_matches=False)
        last = last.set_axis(regained.index)[last["is_lost"].eq(True).to_numpy()]
        for name in carried:
            observations.loc[last.index, f"old_{name}"] = last[f"old_{name}"]
    return observations


def _is_regained(observations: pd.DataFrame, field: str) -> pd.Series:
    was_known, is_known = (_is_known(observations, age, field) for age in ("old", "new"))
    return observations["old_listed"].astype(bool) & ~was_known & is_known


def _is_known(observations: pd.DataFrame, age: str, field: str) -> pd.Series:
    values = observations[f"{age}_{field}"]
    is_stated = (values > 0).fillna(False) if field == "price" else values.notna()
    return (observations[f"{age}_listed"] & is_stated).astype(bool)


def events_of(observations: pd.DataFrame) -> pd.DataFrame:
    """A row for each event, in the order of the observations, which carry their labels."""
    was_listed, is_listed = observations["old_listed"], observations["new_listed"]
    # A price of 0 is a placeholder, not a cut of 100%.
    prices = observations["old_price"], observations["new_price"]
    old_price, new_price = (price.where(price > 0) for price in prices)
    old_currency, new_currency = observations["old_currency"], observations["new_currency"]
    was_available, is_available = observations["old_available"], observations["new_available"]
    stays = was_listed & is_listed
    comparable = kept_currency(old_currency, new_currency)
    conditions = {
        NEW: ~was_listed & is_listed,
        DROPPED: was_listed & ~is_listed,
        REPRICED: stays & comparable & (old_price != new_price),
        SOLD_OUT: stays & was_available & ~is_available,
        RESTOCKED: stays & ~was_available & is_available,
    }
    happened = pd.DataFrame(conditions).to_numpy(bool, na_value=False)
    rows, kinds = np.nonzero(happened)
    described = observations.assign(
        old_price=old_price.where(was_listed & (comparable | ~is_listed)),
        new_price=new_price.where(is_listed),
        list_price=observations["new_list_price"].where(is_listed),
        currency=new_currency.where(is_listed, old_currency),
    )
    events = described.take(rows).reset_index(drop=True)
    events["change"] = pd.array(list(conditions), dtype="str").take(kinds)
    before = events["old_price"].where(events["change"] == REPRICED)
    events["relative_change"] = (events["new_price"] / before - 1).round(4)
    return events.loc[~_is_implied(events), EVENT_COLUMNS].reset_index(drop=True)


def _is_implied(events: pd.DataFrame) -> pd.Series:
    """A launch or drop speaks for a product's variants; otherwise they speak for the product."""
    product = events.groupby(["snapshot", "id"], sort=False).ngroup()
    of_variant = events["variant_id"] != ""
    of_presence = ~of_variant & events["change"].isin([NEW, DROPPED])
    has_variant_event = product.isin(product[of_variant])
    return (of_variant & product.isin(product[of_presence])) | (
        ~of_variant & ~of_presence & has_variant_event
    )


def product_counts(events: pd.DataFrame) -> dict[str, int]:
    """How many products had each kind of event."""
    return _affected_ids(events).nunique().to_dict()  # type: ignore[return-value]


def rolled_up(events: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """`product_counts` and the median price moves, for each week (its Monday) or category."""
    days = pd.to_datetime(events["date"], format="ISO8601")
    keys = {
        "week": (days - pd.to_timedelta(days.dt.day_of_week, unit="D")).dt.strftime("%Y-%m-%d"),
        "category": events["category"].replace("", UNCATEGORISED),
    }
    groups = [keys[name].rename(name) for name in by]
    move = events["relative_change"]
    directions = {"cut": events["new_price"] < events["old_price"]}
    directions["rise"] = events["new_price"] > events["old_price"]
    table = _affected_ids(events).groupby(groups).nunique()
    for name, direction in directions.items():
        moved = (direction & (events["change"] == REPRICED)).fillna(False)
        table[f"price_{name}s"] = events["id"].where(moved).groupby(groups).nunique()
        table[f"median_{name}"] = move.where(moved).groupby(groups).median().round(4)
    if "undercut" in events:
        below = (events["undercut"] > 0).fillna(False)
        table["undercuts"] = events["id"].where(below).groupby(groups).nunique()
    return table.reset_index()


def _affected_ids(events: pd.DataFrame) -> pd.DataFrame:
    """A column for each kind, which holds the product's id in the rows of that kind."""
    kinds = {change: events["change"] == change for change in CHANGES}
    of_variant = events["variant_id"] != ""
    for change in (NEW, DROPPED):
        kinds[f"{change}_variants"] = kinds[change] & of_variant
        kinds[change] = kinds[change] & ~of_variant
    return pd.DataFrame({kind: events["id"].where(rows) for kind, rows in kinds.items()})
