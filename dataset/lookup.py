"""Products looked up by their codes and titles, where a match must be exact."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import Rows

SHORT_NUMBER = r"\d{1,7}"
"""A code that unrelated products may well share."""


def same_products(shop: Catalogue, among: Catalogue) -> Rows:
    """Each product's row in another catalogue, or -1: by id and title, SKU, barcode, or title.

    An id alone proves nothing, since each shop numbers its products itself.
    """
    titles = shop.products["title"]
    rows = among.rows_of(shop.ids)
    is_same = (rows >= 0) & (among.products["title"].array.take(rows) == titles.array)
    found = [np.where(is_same, rows, -1)]
    ours, theirs = _codes(shop), _codes(among)
    for code in ("sku", "gtin"):
        coded = ours[~ours[code].str.fullmatch(SHORT_NUMBER)]
        owners = unique_rows(pd.Index(coded[code]), theirs[code], theirs["row"].to_numpy())
        found.append(np.full(len(shop), -1))
        np.maximum.at(found[-1], coded["row"], owners)
    found.append(unique_rows(pd.Index(titles), among.products["title"], np.arange(len(among))))
    return first_found(found)


def unique_rows(keys: pd.Index, values: pd.Series, rows: Rows) -> Rows:
    """The row of the one product that has each key among its `values`, in any case; else -1."""
    pairs = pd.DataFrame({"value": values.str.casefold().array, "row": rows}).drop_duplicates()
    unique = pairs[pairs["value"] != ""].drop_duplicates("value", keep=False)
    return np.append(unique["row"], -1)[pd.Index(unique["value"]).get_indexer(keys.str.casefold())]


def first_found(candidates: Iterable[Rows]) -> Rows:
    return reduce(lambda rows, others: np.where(rows < 0, others, rows), candidates)


def _codes(shop: Catalogue) -> pd.DataFrame:
    """The products' own codes and their variants', with the product's `row`."""
    variants = shop.variants.assign(row=shop.rows_of(shop.variants["product_id"]))
    both = shop.products.assign(row=np.arange(len(shop))), variants
    return pd.concat([frame[["row", "sku", "gtin"]] for frame in both], ignore_index=True)
