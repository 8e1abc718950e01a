"""A catalogue into the tables."""

from collections.abc import Collection

import pandas as pd
from sqlalchemy import Connection, Insert, Table, bindparam, case, delete, null, or_, select
from sqlalchemy.dialects import postgresql, sqlite

from dataset.catalogue import Catalogue
from dataset.columns import flatten, is_filled, positions
from dataset.store import schema
from dataset.store.bulk import execute_for_each, fetch, insert_rows


def ensure_shop(connection: Connection, name: str) -> int:
    connection.execute(_insert(connection, schema.shops).values(name=name).on_conflict_do_nothing())
    return connection.scalars(select(schema.shops.c.id).filter_by(name=name)).one()


def save_catalogue(
    connection: Connection, shop_id: int, run: int, catalogue: Catalogue, columns: Collection[str]
) -> None:
    """Add new products, and overwrite the named catalogue `columns` of those already stored."""
    has_products = select(schema.products.c.id).filter_by(shop_id=shop_id).limit(1)
    is_first = connection.scalar(has_products) is None
    owners = catalogue.ids.iloc[: 0 if is_first else None].to_frame("owner")
    owned = {"shop_id": shop_id, "product_id": bindparam("owner")}
    rows = _product_rows(connection, shop_id, run, catalogue.products)
    if is_first:
        insert_rows(connection, schema.products, rows)
    else:
        execute_for_each(connection, _upsert(connection, columns), rows)

    if "categories" in columns:
        paths = flatten(catalogue.products["categories"])
        listings = {
            "shop_id": shop_id,
            "product_id": catalogue.ids.array.take(paths.index.to_numpy("int64")),
            "rank": paths.groupby(level=0).cumcount().to_numpy() + 1,
            "category_id": _name_ids(connection, schema.categories, shop_id, paths).array,
        }
        execute_for_each(connection, delete(schema.listings).filter_by(**owned), owners)
        insert_rows(connection, schema.listings, pd.DataFrame(listings))
    if "related" in columns:
        links = schema.links.c
        incoming = set(catalogue.links["kind"].unique())
        outdated = or_(~links.computed, *(links.kind == kind for kind in incoming))
        clear = delete(schema.links).filter_by(**owned).where(outdated)
        execute_for_each(connection, clear, owners)
        _insert_links(connection, shop_id, catalogue.links, computed=False)


def save_computed_links(connection: Connection, shop_id: int, links: pd.DataFrame) -> int:
    """Replace the shop's links of the kinds in `links`, but for unknown sources."""
    stored = fetch(connection, select(schema.products.c.id).filter_by(shop_id=shop_id))
    known = links[positions(links["source"], stored["id"]) >= 0]
    if not known.empty:
        of_these_kinds = schema.links.c.kind.in_(links["kind"].unique().tolist())
        connection.execute(delete(schema.links).filter_by(shop_id=shop_id).where(of_these_kinds))
        _insert_links(connection, shop_id, known, computed=True)
    return len(known)


def _product_rows(
    connection: Connection, shop_id: int, run: int, products: pd.DataFrame
) -> pd.DataFrame:
    """Without the columns that are blank throughout, which the table's defaults fill for free."""
    filled = [name for name in products.columns if is_filled(products[name]).any()]
    return products[[name for name in filled if name in schema.products.c]].assign(
        brand_id=_name_ids(connection, schema.brands, shop_id, products["brand"]),
        shop_id=shop_id,
        appeared_in=run,
        seen_in=run,
    )


def _upsert(connection: Connection, columns: Collection[str]) -> Insert:
    upsert = _insert(connection, schema.products)
    old, new = schema.products.c, upsert.excluded
    updated = {c.name: c for c in new if c.name != "id" and c.name.removesuffix("_id") in columns}
    history = {
        "appeared_in": case((old.vanished_in.is_(None), old.appeared_in), else_=new.appeared_in),
        "seen_in": new.seen_in,
        "vanished_in": null(),
        "previous_price": case((old.seen_in == new.seen_in, old.previous_price), else_=old.price),
    }
    return upsert.on_conflict_do_update(index_elements=["shop_id", "id"], set_=updated | history)


def _insert_links(
    connection: Connection, shop_id: int, links: pd.DataFrame, *, computed: bool
) -> None:
    rows = links[["source", "rank", "kind", "target"]].rename(columns={"source": "product_id"})
    insert_rows(connection, schema.links, rows.assign(shop_id=shop_id, computed=computed))


def _name_ids(connection: Connection, table: Table, shop_id: int, names: pd.Series) -> pd.Series:
    """The id of each brand or category name, adding those that are new; null for an empty name."""
    codes, distinct = pd.factorize(names)
    stored = select(table.c.name, table.c.id).filter_by(shop_id=shop_id)
    new = distinct.difference(["", *connection.scalars(stored)])
    insert_rows(connection, table, pd.DataFrame({"shop_id": shop_id, "name": new}))
    ids = distinct.map({row.name: row.id for row in connection.execute(stored)})
    return pd.Series(ids.astype("Int64").take(codes), index=names.index)


def _insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that can say what happens on a conflict."""
    is_sqlite = connection.dialect.name == "sqlite"
    return sqlite.insert(table) if is_sqlite else postgresql.insert(table)
