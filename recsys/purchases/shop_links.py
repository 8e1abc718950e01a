"""Orders in terms of a catalogue's products, and the links that they give it."""

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import as_columns
from dataset.errors import InputError
from dataset.lookup import SHORT_NUMBER, first_found, unique_rows
from dataset.orders import Orders
from recsys.core.arrays import Ints

ALSO_BOUGHT = "also_bought"


def of_products(orders: Orders, shop: Catalogue) -> Orders:
    """The purchases of the shop's products, under its ids. Variants become their product."""
    rows = _product_rows(orders, shop)
    if (rows < 0).all():
        raise InputError(
            f"no item of {orders.name}, such as {orders.items[0]!r}, "
            f"is the id, SKU or title of a product of {shop.name}"
        )
    sold = np.unique(rows[rows >= 0])
    known = orders.subset(rows[orders.item] >= 0)
    return Orders.from_purchases(
        orders.name,
        orders.customers,
        pd.Index(shop.ids.iloc[sold]),
        (known.customer, np.searchsorted(sold, rows)[known.item], known.moment),
        timed=orders.timed,
        titles=pd.Index(shop.products["title"].iloc[sold]),
    )


def titled_items(orders: Orders) -> Catalogue:
    """The catalogue that orders amount to. An item that is several words is its own title."""
    titles = orders.items.where(orders.items.str.contains(" "), "")
    if orders.titles is not None:
        titles = orders.titles.where(orders.titles != "", titles)
    columns = {"id": orders.items, "title": titles}
    return Catalogue.from_columns(orders.name, as_columns(pd.DataFrame(columns)))


def links_of(table: pd.DataFrame) -> pd.DataFrame:
    """A related-items table in the form of `Catalogue.links`."""
    rank = table.groupby("item").cumcount() + 1
    links = {"source": table["item"], "target": table["related_item"], "rank": rank}
    return pd.DataFrame(links).assign(kind=ALSO_BOUGHT)


def _product_rows(orders: Orders, shop: Catalogue) -> Ints:
    """Each item's product, or -1. Platforms name a variant "Title - Blue / M".

    Numbers are looked up in one kind of code only, since a SKU may be another product's id.
    """
    variants = shop.variants
    own, owners = np.arange(len(shop)), shop.rows_of(variants["product_id"])
    names = orders.items if orders.titles is None else orders.titles
    titles = shop.products["title"]
    by_title = first_found(
        [
            unique_rows(names, titles, own),
            unique_rows(names, titles.array.take(owners) + " - " + variants["id"], owners),
            unique_rows(names.str.rsplit(" - ", n=1).str[0], titles, own),
        ]
    )
    by_code = {
        code: first_found(
            [
                shop.rows_of(orders.items.to_series()) if code == "id" else np.full(len(names), -1),
                unique_rows(orders.items, shop.products[code], own),
                unique_rows(orders.items, variants[code], owners),
            ]
        )
        for code in ("id", "sku", "gtin")
    }

    def fit(code: str) -> tuple[int, bool, int]:
        rows = by_code[code]
        found = int((rows >= 0).sum())
        agreeing = (rows >= 0) & (rows == by_title)
        is_named = orders.item_header.lower().endswith(code) and found * 2 >= most
        return int(agreeing.sum()), bool(is_named), found

    most = max((rows >= 0).sum() for rows in by_code.values())
    is_number = np.asarray(orders.items.str.fullmatch(SHORT_NUMBER))
    best = max(by_code, key=fit)
    others = (np.where(is_number, -1, rows) for rows in by_code.values())
    return first_found([by_code[best], *others, by_title])
