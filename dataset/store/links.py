"""Three ways for links to be stored: with their products, added from a file, or computed."""

import pandas as pd
from sqlalchemy import Connection, delete, or_, select

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS, as_columns, positions
from dataset.errors import InputError
from dataset.store.bulk import among, fetch_frame, insert_rows
from dataset.store.loading import not_vanished
from dataset.store.schema import links, products

_LINK = ["source", "target", "kind"]


def insert_links(
    connection: Connection, shop_id: int, table: pd.DataFrame, *, computed: bool = False
) -> None:
    rows = table[[*_LINK, "rank"]].rename(columns={"source": "product_id"})
    insert_rows(connection, links, rows.assign(shop_id=shop_id, computed=computed))


def replace_links_of(connection: Connection, shop_id: int, products: pd.DataFrame) -> None:
    """Store the products' `related` in place of their links. Computed ones of other kinds stay."""
    if products.empty:
        return
    incoming = Catalogue.from_columns("", as_columns(products[["id", *LINK_COLUMNS]])).links
    outdated = or_(~links.c.computed, links.c.kind.in_(incoming["kind"].unique().tolist()))
    owned = among(connection, links.c.product_id, products["id"])
    connection.execute(delete(links).filter_by(shop_id=shop_id).where(owned, outdated))
    insert_links(connection, shop_id, incoming)


def add_links(connection: Connection, shop_id: int, table: pd.DataFrame) -> tuple[set[str], int]:
    """Put new links after the stored ones, and touch no other.

    Returns the products that gained one, and the number of links from unknown products.
    """
    known = _from_known_products(connection, shop_id, table)
    if known.empty:
        raise InputError("none of the links starts at a product of the shop; check the ids")
    of_sources = among(connection, links.c.product_id, known["source"].drop_duplicates())
    columns = links.c.product_id.label("source"), links.c.target, links.c.kind, links.c.rank
    stored = fetch_frame(connection, select(*columns).where(links.c.shop_id == shop_id, of_sources))
    both = pd.concat([stored[_LINK], known[_LINK]], ignore_index=True)
    new = known[~both.duplicated().to_numpy()[len(stored) :]]
    last_rank = stored.groupby("source")["rank"].max().reindex(new["source"], fill_value=0)
    rank = new.groupby("source").cumcount() + 1 + last_rank.to_numpy(int)
    insert_links(connection, shop_id, new.assign(rank=rank))
    return set(new["source"]), len(table) - len(known)


def replace_computed_links(connection: Connection, shop_id: int, table: pd.DataFrame) -> int:
    """Replace the shop's links of the kinds in `table`, but for unknown sources."""
    known = _from_known_products(connection, shop_id, table)
    if not known.empty:
        of_these_kinds = links.c.kind.in_(table["kind"].unique().tolist())
        connection.execute(delete(links).filter_by(shop_id=shop_id).where(of_these_kinds))
        insert_links(connection, shop_id, known, computed=True)
    return len(known)


def _from_known_products(connection: Connection, shop_id: int, table: pd.DataFrame) -> pd.DataFrame:
    ids = fetch_frame(connection, select(products.c.id).where(not_vanished(shop_id)))["id"]
    return table[positions(table["source"], ids) >= 0]
