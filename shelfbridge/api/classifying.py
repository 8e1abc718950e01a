"""What each product is: `classify`, and the corrections that other commands take too."""

import logging
from collections.abc import Sequence

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.product_types import read_types
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment import types as product_types
from shelfbridge.api.models import open_encoder
from shelfbridge.api.sources import PathLike, Source, as_input, checked_output, load
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Classifying")
def classify(
    *sources: Source,
    types: Source | None = None,
    encoder: str | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Give every product of these shops one type, from one shared set.

    Args:
        *sources: Our shop, and then any rivals: stored shops' names, catalogue files or their
            URLs, or DataFrames. The first shop's categories are the first choice of types.
        types: Corrections: a file or DataFrame with `type`, and `id` or `category`.
        encoder, jobs, columns, out, db: As for `link`.

    Returns:
        A row for each product: `shop`, `id`, `title`, `type`, `is_new` (the first shop sells none
        of that type), `typed_by`, `gender`, `colour_family` and `size`.

    Example:
        >>> shelfbridge.classify("ours", "rival").groupby(["type", "shop"]).size()
    """
    if not sources:
        raise InputError("name at least one shop to classify")
    path = checked_output(out, db, *sources, types)
    with workers(jobs):
        shops = [
            load(source, db, f"shop {number}", columns)
            for number, source in enumerate(sources, start=1)
        ]
    typed = product_types.classify(
        shops, open_encoder(encoder, jobs), type_corrections(types, shops)
    )
    listed = [shop.products.assign(shop=shop.name)[["shop", "id", "title"]] for shop in shops]
    table = pd.concat(map(pd.DataFrame.join, listed, typed), ignore_index=True)
    if path:
        write_table(table, path)
    return table


def type_corrections(types: Source | None, shops: Sequence[Catalogue]) -> list[pd.Series] | None:
    """Each shop's corrected types by product id."""
    if types is None:
        return None
    rows = read_types(as_input(types, "utf-8"))
    corrections = []
    for shop in shops:
        meant = rows[rows["shop"].isin(["", shop.name])]
        paths = flatten(shop.products["categories"])
        by_category = meant[meant["id"] == ""].groupby("category")["type"].last()
        listed = paths.map(by_category).dropna()
        listed.index = pd.Index(shop.ids[listed.index])
        both = pd.concat([listed, meant[meant["id"].isin(shop.ids)].set_index("id")["type"]])
        corrections.append(both.groupby(level=0).last())
    if len(rows) and not any(map(len, corrections)):
        raise InputError("no row of the types names a product or a category of these shops")
    return corrections
