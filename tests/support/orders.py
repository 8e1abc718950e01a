"""Orders written as short lists, and read back as such."""

import pandas as pd

from shelfbridge.api.orders import load_orders


def histories(*bought):
    """A frame without times, from one string of item names for each customer."""
    rows = [(f"c{n}", item) for n, items in enumerate(bought) for item in items.split()]
    return pd.DataFrame(rows, columns=["customer", "item"])


def dated(*bought):
    """As `histories`, with each item written as name@day."""
    orders = histories(*bought)
    orders[["item", "time"]] = orders["item"].str.split("@", expand=True)
    return orders


def background(customers=60):
    """Histories of other things, in which nothing stands out."""
    return [f"x{n % 20} y{n % 7} z{n % 11}" for n in range(customers)]


def ranking(table, item):
    return table.loc[table["item"] == item, "related_item"].tolist()


def baskets(source, **options):
    """Each customer's baskets in time order, with the customers in a fixed order."""
    orders = load_orders(source, **options)
    rows = pd.DataFrame(
        {"who": orders.customer, "n": orders.basket, "item": orders.items[orders.item]}
    )
    joined = rows.groupby(["who", "n"])["item"].agg(" ".join)
    return sorted(joined.groupby("who").agg(" | ".join))
