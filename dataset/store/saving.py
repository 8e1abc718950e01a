"""A catalogue into the tables, in batches."""

from collections.abc import Collection

import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection, Executable, Table, bindparam, delete, select
from sqlalchemy.dialects.sqlite import insert

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.store import schema

_BATCH_ROWS = 10_000


def ensure_shop(connection: Connection, name: str) -> int:
    connection.execute(insert(schema.shops).values(name=name).on_conflict_do_nothing())
    return connection.scalars(select(schema.shops.c.id).filter_by(name=name)).one()


def save_catalogue(
    connection: Connection, shop_id: int, catalogue: Catalogue, columns: Collection[str]
) -> None:
    """Add new products, and overwrite the named catalogue `columns` of those already stored."""
    products = catalogue.products
    brand_ids = _name_ids(connection, schema.brands, shop_id, products["brand"])
    rows = products.drop(columns=["brand", "categories"]).assign(brand_id=brand_ids)
    upsert = insert(schema.products).values(shop_id=shop_id)
    changes = {
        name: upsert.excluded[name] for name in rows.columns if name.removesuffix("_id") in columns
    }
    del changes["id"]
    _execute(connection, upsert.on_conflict_do_update(["shop_id", "id"], set_=changes), rows)

    if "categories" in columns:
        paths = flatten(products["categories"])
        listings = pd.DataFrame(
            {
                "product_id": catalogue.ids.array.take(paths.index.to_numpy("int64")),
                "rank": paths.groupby(level=0).cumcount().to_numpy() + 1,
                "category_id": _name_ids(connection, schema.categories, shop_id, paths).array,
            }
        )
        _replace_lists(connection, schema.listings, shop_id, catalogue.ids, listings)
    if "related" in columns:
        links = catalogue.links.rename(columns={"source": "product_id"})
        _replace_lists(connection, schema.links, shop_id, catalogue.ids, links)


def _name_ids(connection: Connection, table: Table, shop_id: int, names: pd.Series) -> pd.Series:
    """The id of each brand or category name, adding those that are new; null for an empty name."""
    distinct = pd.DataFrame({"name": names[names != ""].unique()})
    _execute(connection, insert(table).values(shop_id=shop_id).on_conflict_do_nothing(), distinct)
    stored = connection.execute(select(table.c.name, table.c.id).filter_by(shop_id=shop_id))
    return names.map({row.name: row.id for row in stored}).astype("Int64")


def _replace_lists(
    connection: Connection, table: Table, shop_id: int, owners: pd.Series, rows: pd.DataFrame
) -> None:
    clear = delete(table).filter_by(shop_id=shop_id, product_id=bindparam("owner"))
    _execute(connection, clear, owners.to_frame("owner"))
    _execute(connection, insert(table).values(shop_id=shop_id), rows)


def _execute(connection: Connection, statement: Executable, rows: pd.DataFrame) -> None:
    for batch in pa.Table.from_pandas(rows, preserve_index=False).to_batches(_BATCH_ROWS):
        if len(batch):
            connection.execute(statement, batch.to_pylist())
