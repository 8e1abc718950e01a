"""`--types`: a file of corrected types, shared out among the shops that it speaks of."""

import logging
from collections.abc import Sequence

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from dataset.io.product_types import read_types
from dataset.product import CATEGORY_SEPARATOR
from recsys.assortment.types import UNKNOWN, Corrections
from shelfbridge.api.sources import Source, as_input

logger = logging.getLogger(__name__)


def type_corrections(types: Source | None, shops: Sequence[Catalogue]) -> Corrections | None:
    """A row for a product beats one for its category, and a later row beats an earlier one."""
    if types is None:
        return None
    rows = read_types(as_input(types, "utf-8"))
    rows = rows[rows["type"] != UNKNOWN]
    meant = [rows[rows["shop"].str.casefold().isin(["", shop.name.casefold()])] for shop in shops]
    by_id = [part[part["id"].isin(shop.ids)] for part, shop in zip(meant, shops, strict=True)]
    used = pd.concat(by_id)
    for product in used["id"][used.index.duplicated()]:
        raise InputError(
            f"several shops have a product {product!r}; give the types a `shop` column"
        )

    by_category = [part[part["id"] == ""] for part in meant]
    unused = rows.index.difference(pd.concat([used, *by_category]).index)
    if len(unused) == len(rows) > 0:
        names = ", ".join(shop.name for shop in shops)
        raise InputError(f"no row of the types is about a product of these shops: {names}")
    if len(unused):
        logger.warning("Rows of the types that are about other shops or products: %d", len(unused))
    renames = rows[(rows["id"] == "") & (rows["shop"] == "")]
    return Corrections(
        [
            _in_categories(shop, categories) | _types_by("id", products)
            for shop, categories, products in zip(shops, by_category, by_id, strict=True)
        ],
        _types_by("category", renames),
    )


def _in_categories(shop: Catalogue, rows: pd.DataFrame) -> dict[str, str]:
    """A category is named by its whole path, or by its last levels."""
    wanted = [(_levels(name), given) for name, given in _types_by("category", rows).items()]
    paths = flatten(shop.products["categories"])
    found = {
        path: given
        for path in paths.unique()
        for levels, given in wanted
        if _levels(path)[-len(levels) :] == levels
    }
    listed = paths.map(found).dropna()
    return dict(zip(shop.ids[listed.index], listed, strict=True))


def _levels(path: str) -> list[str]:
    return [level.strip() for level in path.casefold().split(CATEGORY_SEPARATOR.strip())]


def _types_by(column: str, rows: pd.DataFrame) -> dict[str, str]:
    return dict(zip(rows[column], rows["type"], strict=True))
