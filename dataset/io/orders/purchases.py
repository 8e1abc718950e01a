"""The purchases in a table of order lines."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.errors import InputError
from dataset.io.cells import TEXT
from dataset.io.headers import ColumnMapping, header_key
from dataset.io.orders.customers import number_customers
from dataset.io.orders.items import are_charges, item_column
from dataset.io.orders.labels import Codes, Labels, from_order_above
from dataset.io.orders.order_lines import ETSY, SHOPIFY, one_line_a_row
from dataset.io.orders.times import Days, read_days
from dataset.io.table import Table
from dataset.orders import Orders

Mask = NDArray[np.bool_]

_CHARGES_SHOWN = 8
_NOT_SOLD = (
    r"^(wc-)?(cancell?ed|refund(ed)?|return(ed)?|restocked|failed|void(ed)?|expired|declined"
    r"|trash|((auto|checkout)-)?draft)$"
)


def orders_of(
    table: Table, choices: ColumnMapping, dates: str | None = None, ignore: Collection[str] = ()
) -> tuple[Orders, Counter[str]]:
    """The purchases, and how many rows are not purchases, by reason."""
    _check_columns(table, choices)
    table = one_line_a_row(table)
    if not len(table):
        raise InputError(f"{table.name} has no purchases")
    order = np.full(len(table), -1, np.int32)
    if "order" in table:
        order = Labels.of(table.text("order")).codes
    item = item_column(table, choices, order)
    items = Labels.of(_either(table.text(item), table.text("title")))
    titles = _titles(table, item, items)
    days = _days(table, dates)
    customers = number_customers(table, order, days)
    moment = _rows(customers.codes, order) if days is None else days
    quantity = _quantities(table)

    keep, skipped = np.ones(len(table), bool), Counter[str]()

    def leave_out(unwanted: Mask, reason: str) -> None:
        skipped[reason] = int((keep & unwanted).sum())
        keep[unwanted] = False

    leave_out(items.codes < 0, "without an item")
    leave_out(items.where(items.names.isin(ignore)), "ignored")
    names = items.names if titles is None else titles.where(titles != "", items.names)
    charges = are_charges(names)
    shown = ", ".join(names[charges].unique()[:_CHARGES_SHOWN])
    leave_out(items.where(charges), f"charges ({shown})")
    leave_out(_not_sold(table, order), "cancelled or refunded")
    undone = _returned(customers.codes, items.codes, moment, np.where(keep, quantity, 0))
    leave_out(quantity <= 0, "returns or of no quantity")
    leave_out(undone, "returned later")
    if not keep.any():
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in (+skipped).items())
        raise InputError(f"{table.name} has no purchases among its rows: {reasons}")

    customers, sold = customers.subset(keep), items.subset(keep)
    titles = None if titles is None else titles[items.names.get_indexer(sold.names)]
    purchases = customers.codes, sold.codes, moment[keep]
    orders = Orders.from_purchases(
        table.name, customers.names, sold.names, purchases, timed=days is not None, titles=titles
    )
    return replace(orders, item_header=table.headers.get(item, "")), +skipped


def _check_columns(table: Table, choices: ColumnMapping) -> None:
    for column, header in choices.items():
        if header and header_key(table.headers.get(column, "")) != header_key(header):
            raise InputError(f"{table.name} has no {header!r} column to read as {column}")
    if not any(column in table for column in ("customer", "email", "order")):
        raise InputError(
            f"{table.name} has no 'customer' column; name it with --column customer=HEADER"
        )


def _either(first: pa.ChunkedArray, second: pa.ChunkedArray) -> pa.ChunkedArray:
    is_empty = pc.equal(first, "")
    return pc.if_else(is_empty, second, first) if pc.any(is_empty).as_py() else first


def _days(table: Table, dates: str | None) -> Days | None:
    """Each row's time, else that of the row above, which is its order's. None if all are alike."""
    column = next((name for name in ("time", "date") if name in table), None)
    if column is None:
        return None
    if column == "time" and "date" in table:
        clock = table.text("time")
        spellings = pd.Series(clock.unique(), dtype="str").str
        if spellings.fullmatch(r"\d{0,6}").all():  # an hour, or 1430 for half past two
            column = "date"
        elif spellings.match(r"(\d?\d:\d\d|$)").all():
            both = pc.binary_join_element_wise(table.text("date"), clock, pa.scalar(" ", TEXT))
            table = replace(table, columns={**table.columns, "time": both})
    usual = "month-first" if table.layout is ETSY else ""
    days = np.asarray(pd.Series(read_days(table, column, dates, usual)).ffill().bfill())
    return days if days.max() > days.min() else None


def _rows(customer: Codes, order: Codes) -> Days:
    """Row numbers, with all lines of one order at that of its first."""
    rows = np.arange(len(order), dtype=np.float64)
    if (order < 0).all():
        return rows
    first = pd.Series(rows).groupby([customer, order], sort=False).transform("first")
    return np.where(order < 0, rows, first)


def _quantities(table: Table) -> Days:
    if "quantity" not in table:
        return np.ones(len(table))
    return table.decimals("quantity", signed=True).fill_null(1).to_numpy()


def _not_sold(table: Table, order: Codes) -> Mask:
    unsold = np.zeros(len(table), bool)
    for column in {"status", "line status", "cancelled"} & set(table.columns):
        labels = Labels.of(table.text(column))
        found = labels.matching("." if column == "cancelled" else _NOT_SOLD)
        # Shopify states what holds for a whole order on its first line alone.
        for_order = table.layout is SHOPIFY and column != "line status"
        unsold |= found[from_order_above(order, labels.codes < 0)] if for_order else found
    return unsold


def _returned(customer: Codes, item: Codes, moment: Days, quantity: Days) -> Mask:
    """The purchases that were sent back whole. A return undoes the latest purchases before it."""
    undone = np.zeros(len(item), bool)
    if not (quantity < 0).any():
        return undone
    pair = customer.astype(np.int64) << 32 | item
    rows = np.flatnonzero(pd.Index(pair).isin(pair[quantity < 0]))
    rows = rows[np.lexsort((quantity[rows] < 0, moment[rows], pair[rows]))]
    held = pd.Series(quantity[rows]).groupby(pair[rows]).cumsum()
    least_later = held[::-1].groupby(pair[rows][::-1]).cummin()[::-1]
    undone[rows] = least_later <= held - quantity[rows] + 1e-9
    return undone


def _titles(table: Table, item: str, items: Labels) -> pd.Index | None:
    """The name that each item has most often, so that a stray note does not become its name."""
    if "title" not in table or table.headers.get("title", "title") == table.headers.get(item):
        return None
    titles = Labels.of(table.text("title"))
    named = pd.DataFrame({"item": items.codes, "title": titles.codes})[titles.codes >= 0]
    counts = named.groupby(["item", "title"]).size().sort_values(ascending=False, kind="stable")
    usual = counts.reset_index().drop_duplicates("item").set_index("item")["title"]
    chosen = usual.reindex(range(len(items.names)), fill_value=-1).to_numpy()
    return pd.Index(titles.names.array.take(chosen, allow_fill=True, fill_value=""))
