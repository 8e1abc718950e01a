"""A catalogue into the tables. Only the products that differ from the stored ones are written."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection, Table, delete, func, select, true, update

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS, as_frame, flatten, is_filled, positions
from dataset.store import schema
from dataset.store.bulk import among, execute_for_each, fetch_frame, insert_rows, upsert
from dataset.store.links import insert_links, replace_links_of
from dataset.store.loading import load_catalogue, not_vanished
from dataset.store.observing import Snapshot, has_snapshot, observe, open_snapshot
from dataset.updates import differs, updated
from dataset.variants import flattened

_BATCH_PRODUCTS = 25_000
"""How many stored products are in memory at once, to be compared."""


@dataclass(frozen=True)
class Saved:
    """The ids of the products that were not in the shop, and of those that now differ."""

    added: pd.Series
    changed: pd.Series


def ensure_shop(connection: Connection, name: str) -> int:
    connection.execute(upsert(connection, schema.shops).values(name=name).on_conflict_do_nothing())
    return connection.scalars(select(schema.shops.c.id).filter_by(name=name)).one()


def save_catalogue(
    connection: Connection,
    snapshot: Snapshot,
    catalogue: Catalogue,
    columns: Collection[str],
    keep_variants: bool = False,
) -> Saved:
    """Add new products, overwrite the named `columns` of the others, and observe the changes."""
    any_stored = select(schema.products.c.id).filter_by(shop_id=snapshot.shop_id).limit(1)
    if connection.scalar(any_stored) is None or not len(catalogue):
        _insert_products(connection, snapshot, catalogue.products)
        insert_links(connection, snapshot.shop_id, catalogue.links)
        return Saved(catalogue.ids, catalogue.ids[:0])
    frame = catalogue.to_frame()
    batches = [
        _save_batch(
            connection, snapshot, frame[start : start + _BATCH_PRODUCTS], columns, keep_variants
        )
        for start in range(0, len(frame), _BATCH_PRODUCTS)
    ]
    return Saved(pd.concat(b.added for b in batches), pd.concat(b.changed for b in batches))


def drop_unseen(
    connection: Connection, run: int, at: date | None = None, only: Collection[str] | None = None
) -> int:
    """Let the products that a run did not see vanish, or `only` some, and return their number."""
    if not has_snapshot(connection, run):
        return 0  # a run that found nothing says more about the run than about the shop
    snapshot = open_snapshot(connection, run, at)
    unseen = not_vanished(snapshot.shop_id) & (schema.products.c.seen_in < run)
    if only is not None:
        unseen &= among(connection, schema.products.c.id, pd.Series(sorted(only), dtype="str"))
    ids = fetch_frame(connection, select(schema.products.c.id).where(unseen))["id"]
    for start in range(0, len(ids), _BATCH_PRODUCTS):
        batch = ids[start : start + _BATCH_PRODUCTS]
        before = load_catalogue(connection, snapshot.shop_id, ids=batch).products
        observe(connection, snapshot, before, before[:0])
    connection.execute(update(schema.products).where(unseen).values(vanished_in=run))
    return len(ids)


def _save_batch(
    connection: Connection,
    snapshot: Snapshot,
    incoming: pd.DataFrame,
    columns: Collection[str],
    keep_variants: bool,
) -> Saved:
    shop_id, ids = snapshot.shop_id, incoming["id"]
    stored = load_catalogue(connection, shop_id, ids=ids).to_frame()
    is_new = positions(ids, stored["id"]) < 0
    after = updated(stored, incoming[~is_new], columns, keep_variants).to_frame()
    differing = pd.DataFrame({name: differs(stored[name], after[name]) for name in stored.columns})
    is_relinked = differing[list(LINK_COLUMNS)].any(axis=1)
    is_changed = differing.any(axis=1)
    is_back, may_be_draft = _mark_seen(connection, snapshot, stored["id"], columns)

    new = incoming[is_new]
    _insert_products(connection, snapshot, new)
    _replace_products(connection, snapshot, after[is_changed])
    replace_links_of(connection, shop_id, pd.concat([new, after[is_relinked]]))
    before = stored.assign(published=stored["published"].mask(may_be_draft, after["published"]))
    observe(
        connection,
        snapshot,
        before[is_changed & ~is_back],
        pd.concat([after[is_changed | is_back], new], ignore_index=True),
        gives_variants=all(is_filled(shop["variants"]).any() for shop in (stored, incoming)),
    )
    return Saved(pd.concat([new["id"], after["id"][is_back]]), after["id"][is_changed & ~is_back])


def _mark_seen(
    connection: Connection, snapshot: Snapshot, ids: pd.Series, columns: Collection[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Returns which of the products had vanished, and which may have been drafts all along.

    Before revision 0003 a draft was stored as not available, so unpublishing it now is no news.
    """
    product = schema.products.c
    seen = (product.shop_id == snapshot.shop_id) & among(connection, product.id, ids)
    conditions = product.vanished_in.is_not(None), product.published.is_(None) & ~product.available
    had_vanished, may_be_draft = (
        positions(ids, fetch_frame(connection, select(product.id).where(seen, which))["id"]) >= 0
        for which in conditions
    )
    marked = update(schema.products).where(seen).values(seen_in=snapshot.run, vanished_in=None)
    if "published" in columns:
        marked = marked.values(published=func.coalesce(product.published, true()))
    connection.execute(marked)
    return had_vanished, may_be_draft


def _insert_products(connection: Connection, snapshot: Snapshot, products: pd.DataFrame) -> None:
    if not products.empty:
        insert_rows(connection, schema.products, _product_rows(connection, snapshot, products))
        _insert_lists(connection, snapshot.shop_id, products)


def _replace_products(connection: Connection, snapshot: Snapshot, products: pd.DataFrame) -> None:
    if products.empty:
        return
    # Deleting the products' own rows would take their links with them.
    insert = upsert(connection, schema.products)
    overwrite = insert.on_conflict_do_update(
        index_elements=["shop_id", "id"], set_=dict(insert.excluded.items())
    )
    execute_for_each(connection, overwrite, _product_rows(connection, snapshot, products))
    for table in (schema.listings, schema.variants):
        owned = among(connection, table.c.product_id, products["id"])
        connection.execute(delete(table).filter_by(shop_id=snapshot.shop_id).where(owned))
    _insert_lists(connection, snapshot.shop_id, products)


def _product_rows(
    connection: Connection, snapshot: Snapshot, products: pd.DataFrame
) -> pd.DataFrame:
    return _filled(products, schema.products).assign(
        brand_id=_name_ids(connection, schema.brands, snapshot.shop_id, products["brand"]).array,
        shop_id=snapshot.shop_id,
        seen_in=snapshot.run,
    )


def _insert_lists(connection: Connection, shop_id: int, products: pd.DataFrame) -> None:
    """The products' categories and variants."""
    ids = products["id"].array
    paths = flatten(products["categories"].reset_index(drop=True))
    listings = {
        "shop_id": shop_id,
        "product_id": ids.take(paths.index.to_numpy("int64")),
        "rank": paths.groupby(level=0).cumcount().to_numpy() + 1,
        "category_id": _name_ids(connection, schema.categories, shop_id, paths).array,
    }
    insert_rows(connection, schema.listings, pd.DataFrame(listings))
    variants = as_frame(flattened(pa.array(products["variants"])))
    keys = {
        "shop_id": shop_id,
        "product_id": ids.take(variants["row"].to_numpy()),
        "id": variants["id"],
    }
    insert_rows(connection, schema.variants, _filled(variants, schema.variants).assign(**keys))


def _filled(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Without the columns that are blank throughout, which the table's defaults fill for free."""
    return rows[[name for name in rows.columns if name in table.c and is_filled(rows[name]).any()]]


def _name_ids(connection: Connection, table: Table, shop_id: int, names: pd.Series) -> pd.Series:
    """The id of each brand or category name, adding those that are new; null for an empty name."""
    codes, distinct = pd.factorize(names)
    stored = select(table.c.name, table.c.id).filter_by(shop_id=shop_id)
    new = distinct.difference(["", *connection.scalars(stored)])
    insert_rows(connection, table, pd.DataFrame({"shop_id": shop_id, "name": new}))
    ids = distinct.map({row.name: row.id for row in connection.execute(stored)})
    return pd.Series(ids.astype("Int64").take(codes), index=names.index)
