"""The two shops as `link` takes them, which may be one shop twice."""

import numpy as np

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.core.pairs import Pairs
from recsys.matching import Matches
from shelfbridge.api.shops import load_shops
from shelfbridge.api.sources import Source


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


def in_stock(shop: Catalogue) -> Catalogue:
    available = shop.products["available"].fillna(True).to_numpy(bool)
    if not available.any():
        raise InputError(f"every product of {shop.name} is sold out; see --sold-out")
    return shop.subset(available)


def itself(shop: Catalogue) -> Matches:
    rows = np.arange(len(shop))
    pairs, is_same = Pairs(rows, rows, np.ones(len(shop))), np.ones(len(shop), bool)
    return Matches(shop, shop, pairs, is_same, np.full(len(shop), "", object), pairs[~is_same])
