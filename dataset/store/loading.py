"""A shop's rows as a catalogue."""

import pandas as pd
from sqlalchemy import ColumnElement, Connection, func, select

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, from_arrow, lists_by_id
from dataset.store.bulk import fetch
from dataset.store.schema import brands, categories, links, listings, products


def on_sale(shop_id: int) -> ColumnElement[bool]:
    """The products of a shop that have not vanished."""
    return (products.c.shop_id == shop_id) & products.c.vanished_in.is_(None)


def load_catalogue(connection: Connection, shop_id: int, name: str, computed: bool) -> Catalogue:
    frame = from_arrow(
        fetch(
            connection,
            select(
                *(column for column in products.c if column.name in COLUMNS),
                func.coalesce(brands.c.name, "").label("brand"),
            )
            .select_from(products.outerjoin(brands))
            .where(on_sale(shop_id))
            .order_by(products.c.id),
        )
    )
    listed: pd.DataFrame = fetch(
        connection,
        select(listings.c.product_id, categories.c.name)
        .join(categories)
        .where(listings.c.shop_id == shop_id)
        .order_by(listings.c.product_id, listings.c.rank),
    ).to_pandas()
    linked: pd.DataFrame = fetch(
        connection,
        select(links.c.product_id, links.c.target, links.c.kind)
        .filter_by(shop_id=shop_id)
        .where(links.c.computed.in_([False, computed]))
        .order_by(links.c.product_id, links.c.computed, links.c.rank, links.c.kind),
    ).to_pandas()
    (frame["categories"],) = lists_by_id(frame["id"], listed["product_id"], listed["name"])
    frame["related"], frame["related_kinds"] = lists_by_id(
        frame["id"], linked["product_id"], linked["target"], linked["kind"]
    )
    del listed, linked
    return Catalogue.from_frame(name, frame)
