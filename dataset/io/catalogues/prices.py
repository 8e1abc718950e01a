"""What a product costs on a given day, and in which currency."""

from datetime import date
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from dataset.columns import Columns
from dataset.io import cells
from dataset.io.catalogues.layouts import split_unit
from dataset.io.table import Table
from dataset.normalize.numbers import NO_VALUE, currency_code, currency_of
from dataset.variants import first_filled


def sale_columns(table: Table, typed: Columns, day: date) -> Columns:
    """While a sale lasts, its price is the price, and the regular one is the list price."""

    def is_apart(column: str) -> bool:
        return column in table and table.headers.get(column) != table.headers.get("price")

    if "price" not in typed or table.columns.keys().isdisjoint({"list_price", "sale_price"}):
        return {}
    price = typed["price"]
    listed = typed["list_price"] if is_apart("list_price") else pc.if_else(False, price, None)
    if not is_apart("sale_price"):
        return {"list_price": listed}
    sale = table.decimals("sale_price")
    is_on = pc.and_(pc.greater(sale, 0), pc.less(sale, price).fill_null(True)).fill_null(False)
    for column, is_outside in [("sale_starts", pc.greater), ("sale_ends", pc.less)]:
        if column in table:
            days = table.parsed(column, partial(_day, _is_day_first(table)), pa.date32())
            is_unbound = pc.equal(table.text(column), "")
            is_on = pc.and_(is_on, pc.coalesce(pc.invert(is_outside(days, day)), is_unbound))
    return {
        "price": pc.if_else(is_on, sale, price),
        "list_price": pc.coalesce(listed, pc.if_else(is_on, price, None)),
    }


def currency_column(table: Table, typed: Columns) -> Columns:
    """From the column, else a code in the price, else its header, else a sign such as `$`."""
    if "price" not in table:
        return {}
    stated = typed.get("currency", table.text("currency"))
    if pc.all(pc.not_equal(stated, "")).as_py():
        return {}
    in_header = currency_of(split_unit(table.headers["price"])[1])

    def currency(price: str) -> str:
        if price and not any(map(str.isdigit, price)):  # such as POA
            return in_header
        return currency_code(price) or in_header or currency_of(price)

    prices = table.text("price")
    if not in_header and not cells.any_match(prices, "[^0-9.,]"):
        return {}
    currencies = first_filled(stated, cells.map_distinct(prices, currency, cells.TEXT))
    return {"currency": currencies} if cells.any_match(currencies, ".") else {}


def _is_day_first(table: Table) -> bool:
    """Whether a spreadsheet has respelled the sales' dates so, as 03.02.2027 or 25/12/2027 show."""
    proof = r"^(?:\d\d?\.|(?:1[3-9]|[23]\d)[/-])\d"
    return any(cells.any_match(table.text(c), proof) for c in ("sale_starts", "sale_ends"))


def _day(is_day_first: bool, text: str) -> date | None:
    if text.casefold() in NO_VALUE:
        return None
    try:
        if text[4:5] == "-" and text[:4].isdecimal():
            return date.fromisoformat(text[:10])
        is_day_first &= not text[:4].isdecimal()
        return parser.parse(text, dayfirst=is_day_first, ignoretz=True).date()
    except ValueError, OverflowError:
        raise ValueError("is not a date") from None
