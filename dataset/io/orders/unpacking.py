"""WooCommerce exports with a row for each order, as a row for each of its lines."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.orders.layouts import ANALYTICS, MAX_NUMBERED_LINES, ORDERS
from dataset.io.table import Table

Line = tuple[int, str, str, str]
"""The order's record, then `_LINE_COLUMNS`."""

_LINE_COLUMNS = ("item", "title", "quantity")
_COUNTED = re.compile(r"(?:^|, )(-?\d+)\s*[×x] (.+?)(?=, -?\d+\s*[×x] |$)")
_NEXT_LINE = re.compile(r"(?<!\\);(?=(?:id|name):)")
_FIELD = re.compile(r"(?:^|\|)(name|product_id|sku|quantity):((?:\\.|[^|])*)")


def one_line_a_row(table: Table) -> Table:
    if "item" in table:
        return table
    if any(f"{column} {MAX_NUMBERED_LINES + 1}" in table for column in ("lines", *_LINE_COLUMNS)):
        raise InputError(
            f"{table.name} has an order of over {MAX_NUMBERED_LINES} lines; "
            "export it with one row for each line"
        )
    lines = sorted(_lines(table), key=lambda line: line[0])
    records = np.array([line[0] for line in lines], np.int64)
    columns = {name: c.take(records) for name, c in table.columns.items() if name in ORDERS.columns}
    for position, name in enumerate(_LINE_COLUMNS, start=1):
        columns[name] = pa.chunked_array([[line[position] for line in lines]], cells.TEXT)
    return replace(table, columns=columns, place=lambda line: table.place(int(records[line])))


def _lines(table: Table) -> Iterator[Line]:
    yield from _packed(table, "lines")
    for number in range(1, MAX_NUMBERED_LINES + 1):
        names = [f"{column} {number}" for column in _LINE_COLUMNS]
        if names[0] in table or names[1] in table:
            items, titles, quantities = (table.text(name).to_pylist() for name in names)
            yield from (
                line
                for line in zip(range(len(table)), items, titles, quantities, strict=True)
                if line[1] or line[2]
            )
        else:
            yield from _packed(table, f"lines {number}")


def _packed(table: Table, column: str) -> Iterator[Line]:
    """Lines written as `2× Cap, 1× Belt`, or as `name:Cap|sku:C1|quantity:2;name:Belt|…`."""
    if column not in table:
        return
    texts = table.text(column)
    for record in pc.indices_nonzero(pc.not_equal(texts, "")).to_pylist():
        text = texts[record].as_py()
        if table.layout is ANALYTICS:
            found = [{"quantity": n, "name": name} for n, name in _COUNTED.findall(text)]
        else:
            found = [dict(_FIELD.findall(line)) for line in _NEXT_LINE.split(text)]
        if not found or not all(found):
            raise table.error(
                record, f"{table.headers[column]!r} does not list products as WooCommerce does"
            )
        for line in found:
            item = line.get("sku") or line.get("product_id", "")
            yield record, item, line.get("name", ""), line.get("quantity", "")
