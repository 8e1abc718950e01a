"""Reading history: a shop's snapshots, and what was observed in some of them."""

from datetime import date
from typing import Any

import pandas as pd
from sqlalchemy import ColumnElement, Connection, Row, Select, and_, false, func, or_, select

from dataset.changes import ABSENT, CARRIED_OVER, events_of, follows_gap, with_last_known
from dataset.columns import TEXT
from dataset.store.bulk import among, fetch_frame
from dataset.store.loading import not_vanished
from dataset.store.runs import RunState, last_runs
from dataset.store.schema import (
    brands,
    categories,
    listings,
    observations,
    products,
    runs,
    snapshots,
    variants,
)

Period = list[Row[Any]]
"""Some of one shop's snapshots, in order: `id`, `date`, and some columns of their run."""

_BRAND = func.coalesce(
    select(brands.c.name).where(brands.c.id == products.c.brand_id).scalar_subquery(), ""
).label("brand")
_FIRST_CATEGORY = func.coalesce(
    select(categories.c.name)
    .select_from(listings.join(categories))
    .where(listings.c.shop_id == products.c.shop_id, listings.c.product_id == products.c.id)
    .where(listings.c.rank == 1)
    .scalar_subquery(),
    "",
).label("category")


def snapshots_of(connection: Connection, shop_id: int) -> Period:
    taken = select(
        snapshots, runs.c.shop_id, runs.c.source, runs.c.state, runs.c.complete
    ).join_from(snapshots, runs)
    return list(connection.execute(taken.filter_by(shop_id=shop_id).order_by(snapshots.c.id)))


def between(connection: Connection, shop_id: int, since: date | None, until: date | None) -> Period:
    """After `since`, and up to `until`."""
    taken = snapshots_of(connection, shop_id)
    return [s for s in taken if (not since or s.date > since) and s.date <= (until or date.max)]


def of_last_run(connection: Connection, shop_id: int) -> Period:
    last = last_runs(connection, shop_id)[0]
    return [
        snapshot for snapshot in snapshots_of(connection, shop_id) if snapshot.run_id == last.id
    ]


def load_observations(connection: Connection, period: Period) -> pd.DataFrame:
    return _dated(fetch_frame(connection, _observed_in(period)), period)


def events(connection: Connection, period: Period) -> pd.DataFrame:
    """With the titles, options and categories of today."""
    seen = observations.c
    shop_id = period[0].shop_id if period else 0
    of_product = and_(products.c.shop_id == shop_id, products.c.id == seen.product_id)
    options = select(variants.c.options).where(
        variants.c.shop_id == shop_id,
        variants.c.product_id == seen.product_id,
        variants.c.id == seen.variant_id,
    )
    may_be_event = or_(
        *(seen[f"old_{n}"].is_distinct_from(seen[f"new_{n}"]) for n in ("listed", *CARRIED_OVER))
    )
    labelled = (
        _observed_in(period)
        .outerjoin_from(
            observations, products, of_product
        )  # as an inner join, SQLite would start from the products
        .where(may_be_event)
        .add_columns(
            products.c.title,
            _BRAND,
            _FIRST_CATEGORY,
            func.coalesce(options.scalar_subquery(), seen.variant_id).label("options"),
        )
    )
    observed = _dated(fetch_frame(connection, labelled), period)
    if len(ids := observed["id"][follows_gap(observed)].drop_duplicates()):
        of_those = among(connection, seen.product_id, ids)
        earlier = _observed_in(snapshots_of(connection, shop_id)).where(of_those)
        observed = with_last_known(observed, fetch_frame(connection, earlier))
    return events_of(observed)


def is_absent(connection: Connection, shop_id: int) -> ColumnElement[bool]:
    """The products that the run before saw and the last did not, though it reached its end."""
    last = of_last_run(connection, shop_id)
    earlier = [s.run_id for s in snapshots_of(connection, shop_id) if s not in last]
    if not (last and earlier and RunState(last[0].state).reached_end):
        return false()
    return products.c.seen_in == earlier[-1]


def absent_products(connection: Connection, shop_id: int) -> pd.DataFrame:
    """Those of `is_absent`, in the columns of events."""
    product = products.c
    query = select(
        product.id,
        product.price.label("old_price"),
        product.currency,
        product.title,
        _BRAND,
        _FIRST_CATEGORY,
    ).where(not_vanished(shop_id), is_absent(connection, shop_id))
    day = max((str(snapshot.date) for snapshot in of_last_run(connection, shop_id)), default="")
    return fetch_frame(connection, query).assign(date=day, variant_id="", change=ABSENT, options="")


def _observed_in(period: Period) -> Select[Any]:
    snapshot_id, product_id, *others = observations.c
    return select(snapshot_id.label("snapshot"), product_id.label("id"), *others).where(
        snapshot_id.in_([snapshot.id for snapshot in period])
    )


def _dated(observed: pd.DataFrame, period: Period) -> pd.DataFrame:
    dates = observed["snapshot"].map({snapshot.id: str(snapshot.date) for snapshot in period})
    dated = observed.assign(date=dates.astype(TEXT))
    return dated.sort_values(["snapshot", "id", "variant_id"], ignore_index=True)
