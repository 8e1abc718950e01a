"""Writing history: what differs between the stored products and those that replace them."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection, delete, insert, select

from dataset.columns import as_frame
from dataset.days import today
from dataset.errors import InputError
from dataset.store.bulk import among, execute_for_each, upsert
from dataset.store.history import snapshots_of
from dataset.store.runs import RunState
from dataset.store.schema import TRACKED, observations, runs, snapshots
from dataset.updates import differs
from dataset.variants import flattened

_KEY = ["product_id", "variant_id"]
_OF_PRODUCTS_ONLY = dict.fromkeys(["review_count", "listing_rank"], pd.Series(dtype="Int64"))


@dataclass(frozen=True)
class Snapshot:
    """A run's work on one day."""

    id: int
    run: int
    shop_id: int
    is_first: bool
    """There is nothing to compare it with, so it observes nothing."""
    knows_shop: bool
    """Whether an earlier run reached its end. Until one has, an unknown product is no launch."""


def open_snapshot(connection: Connection, run: int, at: date | None = None) -> Snapshot:
    """The run's snapshot of today, or of the day `at`."""
    shop_id, source = connection.execute(
        select(runs.c.shop_id, runs.c.source).filter_by(id=run)
    ).one()
    taken = snapshots_of(connection, shop_id)
    newest = taken[-1].date if taken else date.min
    day = at or max(today(), newest)  # a shared store's newest may come from further east
    if day < newest:
        raise InputError(
            f"the shop has a snapshot of {newest}, so one of {day} cannot follow it; "
            "import old exports under a new shop name, the oldest first"
        )
    if taken and (taken[-1].run_id, newest) == (run, day):
        number = taken.pop().id
    else:
        opened = insert(snapshots).values(run_id=run, date=day).returning(snapshots.c.id)
        number = connection.scalars(opened).one()
    # A crawl of one category says nothing of what a wider one will find.
    knows_shop = any(
        earlier.complete or earlier.source == source or not earlier.source.startswith("crawl")
        for earlier in taken
        if RunState(earlier.state).reached_end
    )
    return Snapshot(number, run, shop_id, not taken, knows_shop)


def has_snapshot(connection: Connection, run: int) -> bool:
    return connection.scalar(select(snapshots.c.id).filter_by(run_id=run).limit(1)) is not None


def observe(
    connection: Connection,
    snapshot: Snapshot,
    before: pd.DataFrame,
    after: pd.DataFrame,
    gives_variants: bool = False,
) -> None:
    """Record how products and their variants differ. One that only `before` has is gone.

    If the source `gives_variants` at both times, a simple product has no others that it left out.
    """
    if snapshot.is_first or (before.empty and after.empty):
        return
    old_products, old_variants = _states(before)
    new_products, new_variants = _states(after)
    rows = _paired(old_products, new_products)
    if not snapshot.knows_shop:
        rows = rows[rows["was_there"]]
    if not (before.empty or after.empty):  # what only comes or goes has no variant in common
        # A source without variants also gives a SKU, which is that of any one of them.
        clues = ["label", "code"] if gives_variants else ["label"]
        rows = _with_variants(
            rows,
            _with_lone_variants(old_variants, old_products, new_variants, clues),
            _with_lone_variants(new_variants, new_products, old_variants, clues),
        )
    rows = rows.drop(columns=["was_there", "is_there"])
    changed = np.any([differs(rows[f"old_{name}"], rows[f"new_{name}"]) for name in TRACKED], 0)
    _record(connection, snapshot, rows[changed].sort_values(_KEY))


def _with_variants(products: pd.DataFrame, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The paired products, and then their paired variants."""
    if old.empty and new.empty:
        return products
    old = _renamed(old, new)
    variants = _paired(old, new)
    # With no variant in common, it is the source that changed, or its way of naming them.
    in_common = variants["was_there"] & variants["is_there"]
    variants = variants[in_common.groupby(variants["product_id"]).transform("any")]
    # A product that is split into variants, or left with one, may only be showing another's price.
    moved = (products["old_price"] != products["new_price"]).fillna(False)
    doubtful = moved & ~products["product_id"].isin(variants["product_id"])
    if doubtful.any():
        shown = _is_a_variants(products, "old_price", new)
        shown |= _is_a_variants(products, "new_price", old)
        products = products.assign(old_price=products["old_price"].mask(doubtful & shown))
    return pd.concat([products, variants])


def _states(products: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tracked fields of the products, and of their variants."""
    variants = as_frame(flattened(pa.array(products["variants"])))
    rows, is_shown = variants["row"].to_numpy(int), variants["published"].to_numpy(bool)
    listed = products["published"].to_numpy(bool, copy=True)
    listed[np.setdiff1d(rows, rows[is_shown])] = False
    own = products.assign(product_id=products["id"], variant_id="", listed=listed)
    variants = variants.assign(
        product_id=products["id"].array.take(rows),
        variant_id=variants["id"],
        currency=products["currency"].array.take(rows),
        listed=is_shown & listed[rows],
        **_OF_PRODUCTS_ONLY,
    )
    return _identified(own), _identified(variants[variants["id"] != ""])


def _identified(rows: pd.DataFrame) -> pd.DataFrame:
    """The tracked fields, with two clues to which variant a row is; each may be empty."""
    return rows[[*_KEY, *TRACKED]].assign(
        code=rows["sku"].mask(rows["sku"] == "", rows["gtin"]),
        label=(rows["size"] + "\n" + rows["colour"]).replace("\n", ""),
    )


def _distinct(rows: pd.DataFrame, clue: str) -> pd.DataFrame:
    return rows[rows[clue] != ""].drop_duplicates(["product_id", clue], keep=False)


def _with_lone_variants(
    variants: pd.DataFrame, products: pd.DataFrame, others: pd.DataFrame, clues: list[str]
) -> pd.DataFrame:
    """Adds each simple product as the variant that it is among the `others`, of the other time."""
    for clue in clues:
        simple = products[~products["product_id"].isin(variants["product_id"])]
        if simple.empty or others.empty:
            break
        lone = simple.drop(columns="variant_id").merge(_distinct(others, clue)[[*_KEY, clue]])
        variants = pd.concat([variants, lone.assign(**_OF_PRODUCTS_ONLY)], ignore_index=True)
    return variants


def _renamed(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The old variants, under their new ids where only the SKU or barcode has stayed."""
    if _is_among(old[_KEY], new[_KEY]).all():
        return old

    def unpaired(own: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
        distinct = _distinct(own, "code")
        return distinct.loc[~_is_among(distinct[_KEY], other[_KEY]), [*_KEY, "code"]]

    pairs = unpaired(old, new).reset_index().merge(unpaired(new, old), on=["product_id", "code"])
    new_ids = pairs.set_index("index")["variant_id_y"].reindex(old.index)
    return old.assign(variant_id=new_ids.fillna(old["variant_id"]))


def _is_a_variants(products: pd.DataFrame, price: str, variants: pd.DataFrame) -> np.ndarray:
    return _is_among(products[["product_id", price]], variants[["product_id", "price"]])


def _is_among(rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(others))


def _paired(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    old, new = (
        states[[*_KEY, *TRACKED]]
        .astype({"listed": "boolean"})
        .rename(columns={name: prefix + name for name in TRACKED})
        for states, prefix in ((old, "old_"), (new, "new_"))
    )
    both = old.merge(new, how="outer", on=_KEY)
    both = both.assign(was_there=both["old_listed"].notna(), is_there=both["new_listed"].notna())
    return both.fillna(
        {"old_listed": False, "new_listed": False, "old_currency": "", "new_currency": ""}
    )


def _record(connection: Connection, snapshot: Snapshot, rows: pd.DataFrame) -> None:
    """A crawl may save a product several times. Its first old and its last new values count."""
    column = observations.c
    inserted = upsert(connection, observations)
    latest = {f"new_{name}": inserted.excluded[f"new_{name}"] for name in TRACKED}
    merged = inserted.on_conflict_do_update(index_elements=["snapshot_id", *_KEY], set_=latest)
    execute_for_each(connection, merged, rows.assign(snapshot_id=snapshot.id))
    undone = (column[f"old_{name}"].is_not_distinct_from(column[f"new_{name}"]) for name in TRACKED)
    touched = among(connection, column.product_id, rows["product_id"])
    connection.execute(
        delete(observations).filter_by(snapshot_id=snapshot.id).where(touched, *undone)
    )
