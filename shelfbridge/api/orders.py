"""ORDERS is a DataFrame or a file of order lines; so are the tables that go with it."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from dataset.io.catalogues.layouts import USUAL_HEADERS
from dataset.io.formats import read_table
from dataset.io.headers import ColumnMapping, TableSpec
from dataset.io.orders.order_lines import LAYOUTS, ORDERS
from dataset.io.orders.purchases import orders_of
from dataset.io.table import Table
from dataset.orders import Orders
from shelfbridge.api.sources import Source, as_input

logger = logging.getLogger(__name__)


def load_orders(
    source: Source,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
    ignore: Collection[str] = (),
    *,
    optional: Collection[str] = (),
) -> Orders:
    """The `optional` ones among the chosen `columns` may be meant for another file."""
    bad_cells: dict[str, str] = {}
    table = load_table(source, TableSpec(LAYOUTS, columns or {}), encoding)
    table = replace(table, bad_cells=bad_cells)
    choices = {column: name for column, name in (columns or {}).items() if column not in optional}
    orders, skipped = orders_of(table, choices, dates, ids_of(ignore))
    del table
    pa.default_memory_pool().release_unused()  # or Arrow keeps the file's size for itself
    guests = orders.customer[orders.customer >= len(orders.customers)]
    counts = {
        "purchases": len(orders),
        "items": len(orders.items),
        "customers": len(orders.customers),
        "guest orders": len(pd.unique(guests)),
    }
    logger.info("Read %s%s", _listed(counts), "" if orders.timed else "; no times, so in row order")
    if skipped:
        logger.info("Rows left out: %s", _listed(skipped))
    for remark in bad_cells.values():
        logger.warning("%s: %s", orders.name, remark)
    return orders


def catalogue_choices(columns: ColumnMapping | None) -> dict[str, str]:
    """Of the `--column` choices of a command that reads catalogues and orders, the former's."""
    only_orders = ORDERS.columns.keys() - USUAL_HEADERS.keys()
    return {column: name for column, name in (columns or {}).items() if column not in only_orders}


def order_choices(columns: ColumnMapping | None) -> dict[str, str]:
    """As `catalogue_choices`, the orders'. Both keep an unknown column, so that it is refused."""
    only_catalogues = USUAL_HEADERS.keys() - ORDERS.columns.keys()
    return {c: name for c, name in (columns or {}).items() if c not in only_catalogues}


def load_table(source: Source, spec: TableSpec, encoding: str = "utf-8") -> Table:
    return read_table(as_input(source, encoding), spec)


def ids_of(items: Collection[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(map(str, items))


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
