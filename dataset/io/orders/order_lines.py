"""The layouts of order files, and those with a row for each order as a row for each line."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table

MAX_NUMBERED_LINES = 200

Line = tuple[int, str, str, str]
"""The order's record, then `_LINE_COLUMNS`."""

_LINE_COLUMNS = ("item", "title", "quantity")
_BY_ID = "id:"
_COUNTED = re.compile(r"(?:^|, )(-?\d+)\s*[×x] (.+?)(?=, -?\d+\s*[×x] |$)")
_NEXT_LINE = re.compile(r"(?<!\\);(?=(?:id|name):)")
_FIELD = re.compile(r"(?:^|\|)(name|product_id|sku|quantity):((?:\\.|[^|])*)")

_TITLE = "title, item name, product name, product title, item description, description"
_PRODUCT = "product id, stock code, sku, product sku, item sku, product code, item code"
_COLUMNS = aliases(
    customer="customer, customer id, customer number, customer no, customer code, user, user id, "
    "client, client id, member id, member number, household id, buyer, buyer id, customer name",
    item=f"item, item id, {_PRODUCT}, item number, article id, article, asin, product, {_TITLE}",
    product=f"{_PRODUCT}, article id, asin, product, {_TITLE}",
    time="time, timestamp, date time, order date, invoice date, purchase date, transaction date, "
    "sale date, created at, ordered at, order time, date created, *timestamp",
    date="date, day",
    order="order, order id, order number, order no, invoice no, invoice, invoice number, "
    "invoice id, basket, basket id, transaction id, receipt",
    quantity="quantity, qty, item quantity, quantity ordered, units",
    title=_TITLE,
    email="email, customer email, billing email, email billing, email address",
    status="order status, status",
)

ORDERS = Layout("orders", _COLUMNS, required=["item"])

SHOPIFY = Layout(
    "Shopify orders",
    {
        "customer": ["customer id"],
        "item": ["lineitem sku", "lineitem name"],
        "time": ["created at"],
        "order": ["name"],
        "quantity": ["lineitem quantity"],
        "title": ["lineitem name"],
        "email": ["email"],
        "status": ["financial status"],
        "cancelled": ["cancelled at", "canceled at"],
        "line status": ["lineitem fulfillment status"],
    },
    required=["item"],
    signature=["lineitem name|lineitem sku"],
)

ETSY = Layout(
    "Etsy orders",
    aliases(
        customer="buyer user id, buyer",
        item="listing id",
        time="sale date",
        order="order id",
        quantity="quantity",
        title="item name",
    ),
    required=["item"],
    signature=["listing id", "sale date"],
)

_WOOCOMMERCE = {
    **_COLUMNS,
    "customer": [*_COLUMNS["customer"][:-1], "customer user", "customer user id"],
}
WOOCOMMERCE = Layout(
    "WooCommerce orders",
    {
        **_WOOCOMMERCE,
        # Its "Item #" and "item_id" number the lines, not the products.
        "item": [
            "item sku",
            "sku",
            "item product id",
            "product id",
            "item name",
            *_COLUMNS["item"],
        ],
        "quantity": ["quantity refund", *_COLUMNS["quantity"]],
    },
    required=["item"],
    signature=["billing email|email billing|customer user|item product id|quantity refund"],
)

# These three have one row for an order, and its lines in one cell or in numbered columns.
_WHOLE_ORDER = {
    c: names for c, names in _WOOCOMMERCE.items() if c not in (*_LINE_COLUMNS, "product")
}
NUMBERED_LINES = Layout(
    "WooCommerce orders with numbered lines",
    _WHOLE_ORDER
    | {
        f"{column} {number}": [header.format(number) for header in headers]
        for number in range(1, MAX_NUMBERED_LINES + 2)
        for column, headers in {
            "lines": ["line item {}"],
            "item": ["product item {} sku", "product item {} id"],
            "title": ["product item {} name"],
            "quantity": ["product item {} quantity"],
        }.items()
    },
    required=["order"],
    signature=["line item 1|product item 1 sku|product item 1 id|product item 1 name"],
)
PACKED_LINES = Layout(
    "WooCommerce orders with packed lines",
    {**_WHOLE_ORDER, "lines": ["line items"]},
    required=["lines"],
    signature=["line items", "order id|order number"],
)
ANALYTICS = Layout(
    "WooCommerce Analytics orders",
    {**_WHOLE_ORDER, "lines": ["products"]},
    required=["lines"],
    signature=["products", "items sold"],
)

LAYOUTS = (SHOPIFY, ETSY, NUMBERED_LINES, PACKED_LINES, ANALYTICS, WOOCOMMERCE, ORDERS)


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
    # Lines without a SKU have their product's id, which may be another product's SKU.
    items = columns["item"]
    bare = pc.replace_substring_regex(items, f"^{_BY_ID}", "")
    columns["item"] = pc.if_else(pc.is_in(bare, items.unique()), items, bare)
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
            item = line.get("sku") or (line.get("product_id", "") and _BY_ID + line["product_id"])
            yield record, item, line.get("name", ""), line.get("quantity", "")
