"""A shop's rows as a catalogue."""

from typing import Any

import pyarrow as pa
from sqlalchemy import ColumnElement, Connection, Integer, Select, cast, func, select

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, lists_by_id
from dataset.store.bulk import fetch
from dataset.store.schema import brands, categories, links, listings, products


def on_sale(shop_id: int) -> ColumnElement[bool]:
    """The products of a shop that have not vanished."""
    return (products.c.shop_id == shop_id) & products.c.vanished_in.is_(None)


def load_catalogue(connection: Connection, shop_id: int, name: str, computed: bool) -> Catalogue:
    def lists(query: Select[Any]) -> list[pa.ChunkedArray]:
        return lists_by_id(columns["id"], *fetch(connection, query).values())

    columns = fetch(
        connection,
        select(
            *(column for column in products.c if column.name in COLUMNS.keys() - {"available"}),
            cast(products.c.available, Integer).label("available"),
            func.coalesce(brands.c.name, "").label("brand"),
        )
        .select_from(products.outerjoin(brands))
        .where(on_sale(shop_id))
        .order_by(products.c.id),
    )
    (columns["categories"],) = lists(
        select(listings.c.product_id, categories.c.name)
        .join(categories)
        .where(listings.c.shop_id == shop_id)
        .order_by(listings.c.product_id, listings.c.rank)
    )
    columns["related"], columns["related_kinds"] = lists(
        select(links.c.product_id, links.c.target, links.c.kind)
        .where(links.c.shop_id == shop_id, links.c.computed.in_([False, computed]))
        .order_by(links.c.product_id, links.c.computed, links.c.rank, links.c.kind)
    )
    return Catalogue.from_columns(name, columns)
