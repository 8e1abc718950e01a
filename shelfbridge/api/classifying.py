"""What each product is: `classify`."""

import logging

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment import types as product_types
from shelfbridge.api.models import open_encoder
from shelfbridge.api.shops import load_shops
from shelfbridge.api.sources import PathLike, Source, checked_output, published_range
from shelfbridge.api.type_corrections import type_corrections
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
    encoding: str = "utf-8",
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Give every product of these shops one type, from one shared set.

    Args:
        *sources: Our shop, and then any rivals: stored shops' names, catalogue files or their
            URLs, or DataFrames. The first shop's categories are the first choice of types.
        types: Corrections: a file or DataFrame with `type`, and `id` or `category`.
        encoding: The files' text encoding, or one for each source with commas between them.
        encoder, jobs, columns, out, db: As for `link`.

    Returns:
        A row for each published product: `shop`, `id`, `title`, `type`, `is_new` (the first shop
        sells none of that type), `typed_by`, `gender`, `colour_family` and `size`.

    Example:
        >>> shelfbridge.classify("ours", "rival").groupby(["type", "shop"]).size()
    """
    if not sources:
        raise InputError("name at least one shop to classify")
    path = checked_output(out, db, *sources, types)
    catalogues = load_shops(sources, columns, encoding, db, jobs)
    corrections = type_corrections(types, catalogues)
    shops = list(map(published_range, catalogues))
    with workers(jobs):
        typed = product_types.classify(shops, open_encoder(encoder, jobs), corrections)
    listed = [shop.products.assign(shop=shop.name)[["shop", "id", "title"]] for shop in shops]
    table = pd.concat(map(pd.DataFrame.join, listed, typed, strict=True), ignore_index=True)
    if unknown := (table["type"] == product_types.UNKNOWN).sum():
        logger.warning("Products whose type could not be told: %s", f"{unknown:,}")
    if path:
        write_table(table, path)
    return table
