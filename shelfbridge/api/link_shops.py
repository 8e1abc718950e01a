"""The two shops as `link` takes them: perhaps one shop twice, and with links from its orders."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.core.pairs import Pairs
from recsys.matching import Matches
from shelfbridge.api.shops import load_shops
from shelfbridge.api.sources import Source
from shelfbridge.parallel import workers


def two_shops(
    left: Source,
    right: Source,
    columns: ColumnMapping | None,
    encoding: str,
    db: Location,
    jobs: int | None,
) -> tuple[Catalogue, Catalogue]:
    """One object twice if both sources hold the same shop, as a file and its copy do."""
    is_repeated = left is right or (type(left) is type(right) is str and left == right)
    sources = [left] if is_repeated and "," not in encoding else [left, right]
    shops = load_shops(sources, columns, encoding, db, jobs)
    ours, theirs = (shop.products[["id", "title", "price"]] for shop in (shops[0], shops[-1]))
    return shops[0], shops[0 if ours.equals(theirs) else -1]


def with_orders(
    shop: Catalogue,
    orders: Source,
    columns: ColumnMapping | None,
    dates: str | None,
    encoding: str,
    jobs: int | None,
    *,
    for_kind: bool,
) -> Catalogue:
    """The purchases replace the shop's links, unless a kind is to pick from them all."""
    from recsys.purchases.shop_links import links_of
    from shelfbridge.api.purchases import related, with_order_links  # Numba is slow to import

    ours = encoding.split(",")[0].strip()
    if not for_kind:
        with workers(jobs):
            return with_order_links(shop, orders, columns=columns, dates=dates, encoding=ours)
    table = related(orders, catalogue=shop, columns=columns, dates=dates, encoding=ours, jobs=jobs)
    # The table also relates what is bought by similar customers, and so look-alikes.
    links = pd.concat([shop.links, links_of(table[table["observed"] > table["expected"]])])
    return replace(shop, links=links.sort_values("source", kind="stable", ignore_index=True))


def in_stock(shop: Catalogue) -> Catalogue:
    available = shop.products["available"].fillna(True).to_numpy(bool)
    if not available.any():
        raise InputError(f"every product of {shop.name} is sold out; see --sold-out")
    return shop.subset(available)


def itself(shop: Catalogue) -> Matches:
    rows = np.arange(len(shop))
    pairs, is_same = Pairs(rows, rows, np.ones(len(shop))), np.ones(len(shop), bool)
    return Matches(shop, shop, pairs, is_same, np.full(len(shop), "", object), pairs[~is_same])
