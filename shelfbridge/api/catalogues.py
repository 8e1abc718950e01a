"""What the store holds: a shop's products, and its status."""

from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.sources import PathLike, Source, checked_output, open_source
from shelfbridge.progress import working

_STATUS_CHANGE_COLUMNS = ["shop", "id", "title", "change", "old_price", "new_price"]


@working("Exporting")
def export(
    source: Source,
    *,
    variants: bool = False,
    out: PathLike | None = None,
    links: Source | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Read a source's products, and perhaps write them to a file.

    Args:
        source: A stored shop's name, a catalogue file or its URL, or a DataFrame.
        variants: Whether to give a row for each variant instead.
        out: A .csv, .tsv, .json, .jsonl, .parquet or .xlsx file to write, with or without .gz.
        links: A file or DataFrame of further links, with `source` and `target` columns.
        columns: Your header for a catalogue column, such as `{"id": "Artikel"}`.
        encoding: The encoding of text files.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each product with the catalogue columns, sorted by `id`. With `variants`,
        each row also has a `variant_id`, and that variant's options, barcode, price and stock.

    Example:
        >>> products = shelfbridge.export("ours", out="ours.xlsx")
    """
    path = checked_output(out, db, source, links)
    opened = open_source(source, db, columns=columns, encoding=encoding, links=links)
    shop = opened.catalogue
    return _written(shop.to_variant_frame() if variants else shop.to_frame(), path)


@working("Counting")
def status(
    shop: str | None = None,
    *,
    changes: bool = False,
    categories: bool = False,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Summarise the shops in the store.

    Args:
        shop: One shop's name; by default all shops.
        changes: Whether to list what the last run changed instead.
        categories: Whether to list the categories instead.
        out: A table file to write, as for `export`.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each shop: its counts, field coverage, last run, and how many products that
        run changed. With `changes`, that run's rows of the function `changes`, and one for each
        product that was `absent` but is kept. With `categories`, the number of `products` in each.

    Example:
        >>> changed = shelfbridge.status("theirs", changes=True)
    """
    if changes and categories:
        raise InputError("ask for either the changes or the categories")
    path = checked_output(out, db)
    with Store(db) as store:
        if not changes and not categories:
            return _written(store.status(shop), path)
        table_of = store.last_changes if changes else store.categories
        tables = {name: table_of(name) for name in ([shop] if shop else store.shops())}
    if not tables:
        raise InputError(f"{store.name} holds no shops")
    table = pd.concat(tables, names=["shop"]).reset_index(0).reset_index(drop=True)
    if changes:
        table = table[list(dict.fromkeys([*_STATUS_CHANGE_COLUMNS, *table.columns]))]
    return _written(table, path)


def _written(table: pd.DataFrame, path: Path | None) -> pd.DataFrame:
    if path:
        write_table(table, path)
    return table
