"""Orders in terms of a catalogue's products, and the links that they give it."""

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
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


def links_of(table: pd.DataFrame) -> pd.DataFrame:
    """A related-items table in the form of `Catalogue.links`."""
    rank = table.groupby("item").cumcount() + 1
    links = {"source": table["item"], "target": table["related_item"], "rank": rank}
    return pd.DataFrame(links).assign(kind=ALSO_BOUGHT)


def _product_rows(orders: Orders, shop: Catalogue) -> Ints:
    """Each item's product, or -1. Platforms name a variant "Title - Blue / M"."""
    rows = shop.rows_of(orders.items.to_series())
    names = orders.items if orders.titles is None else orders.titles
    for column, keys in (
        ("sku", orders.items),
        ("gtin", orders.items),
        ("title", names),
        ("title", names.str.rsplit(" - ", n=1).str[0]),
    ):
        values = shop.products[column].str.casefold()
        unique = values[values != ""].drop_duplicates(keep=False)
        found = np.append(unique.index, -1)[pd.Index(unique).get_indexer(keys.str.casefold())]
        rows = np.where(rows < 0, found, rows)
    return rows
