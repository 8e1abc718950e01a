"""A shop's rows as a catalogue."""

import pandas as pd
from sqlalchemy import Connection, func, select

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, lists_by_id, typed_frame
from dataset.store.schema import brands, categories, links, listings, products


def load_catalogue(connection: Connection, shop_id: int, name: str) -> Catalogue:
    stored = connection.execute(
        select(
            *(column for column in products.c if column.name in COLUMNS),
            func.coalesce(brands.c.name, "").label("brand"),
        )
        .select_from(products.outerjoin(brands))
        .where(products.c.shop_id == shop_id)
    )
    frame = typed_frame(dict(zip(stored.keys(), zip(*stored, strict=True), strict=True)))
    listed = pd.read_sql(
        select(listings.c.product_id, categories.c.name)
        .join(categories)
        .where(listings.c.shop_id == shop_id)
        .order_by(listings.c.product_id, listings.c.rank),
        connection,
    )
    linked = pd.read_sql(
        select(links.c.product_id, links.c.target, links.c.kind)
        .filter_by(shop_id=shop_id)
        .order_by(links.c.product_id, links.c.rank),
        connection,
    )
    frame = frame.assign(
        categories=lists_by_id(frame["id"], listed["product_id"], listed["name"]),
        related=lists_by_id(frame["id"], linked["product_id"], linked["target"]),
        related_kinds=lists_by_id(frame["id"], linked["product_id"], linked["kind"]),
    )
    return Catalogue.from_frame(name, frame)
