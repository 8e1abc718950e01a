"""A shop's rows as a catalogue."""

from typing import Any

import pandas as pd
import pyarrow as pa
from sqlalchemy import Column, ColumnElement, Connection, Select, func, select, true

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, VARIANT_SCHEMA, lists_by_id, positions
from dataset.store.bulk import among, fetch
from dataset.store.schema import brands, categories, links, listings, products, variants
from dataset.variants import nested


def not_vanished(shop_id: int) -> ColumnElement[bool]:
    return (products.c.shop_id == shop_id) & products.c.vanished_in.is_(None)


def load_catalogue(
    connection: Connection,
    shop_id: int,
    name: str = "",
    computed: bool = False,
    ids: pd.Series | None = None,
) -> Catalogue:
    """The products that have not vanished, or else those of `ids` that were ever stored."""

    def wanted(product_id: Column[str]) -> ColumnElement[bool]:
        of_shop = product_id.table.c.shop_id == shop_id
        return of_shop if ids is None else of_shop & among(connection, product_id, ids)

    def lists(query: Select[Any]) -> list[pa.ChunkedArray]:
        return lists_by_id(columns["id"], *fetch(connection, query).values())

    columns = fetch(
        connection,
        select(
            *(column for column in products.c if column.name in COLUMNS.keys() - {"published"}),
            func.coalesce(products.c.published, true()).label("published"),
            func.coalesce(brands.c.name, "").label("brand"),
        )
        .select_from(products.outerjoin(brands))
        .where(not_vanished(shop_id) if ids is None else wanted(products.c.id))
        .order_by(products.c.id),
    )
    (columns["categories"],) = lists(
        select(listings.c.product_id, categories.c.name)
        .join(categories)
        .where(wanted(listings.c.product_id))
        .order_by(listings.c.product_id, listings.c.rank)
    )
    columns["related"], columns["related_kinds"] = lists(
        select(links.c.product_id, links.c.target, links.c.kind)
        .where(wanted(links.c.product_id), links.c.computed.in_([False, computed]))
        .order_by(links.c.product_id, links.c.computed, links.c.rank, links.c.kind)
    )
    fields = select(variants.c.product_id, *(variants.c[name] for name in VARIANT_SCHEMA.names))
    listed = fetch(connection, fields.where(wanted(variants.c.product_id)))
    rows = positions(listed.pop("product_id"), columns["id"])
    of_loaded = pa.table(listed | {"row": rows}).filter(rows >= 0)
    columns["variants"] = nested(of_loaded, len(columns["id"]))
    return Catalogue.from_columns(name, columns)
