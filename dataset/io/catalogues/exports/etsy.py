"""Etsy's download of the listings that are for sale."""

from collections import Counter
from datetime import date
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import Columns, variant_lists
from dataset.io import cells
from dataset.io.catalogues import conversion
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.normalize.options import Option, variant_with

MAX_VARIANTS = 4_900
"""Etsy allows two variations, of 70 values each."""

_VARIATIONS = [(f"variation {n} name", f"variation {n} values") for n in (1, 2)]

LAYOUT = Layout(
    "Etsy",
    aliases(
        id="listing id, id",
        title="title",
        description="description",
        price="price",
        currency="currency_code",
        stock="quantity",
        image="image1",
        sku="sku",
    )
    | {name: [name, name.replace("name", "type")] for pair in _VARIATIONS for name in pair},
    ["title"],
    signature=("title", "currency_code", "image1|variation 1 type|variation 1 values"),
)


def read(table: Table, day: date) -> tuple[Table, Columns]:
    typed = conversion.typed_columns(table, day)
    # A listing has its variations' SKUs in one cell, in no stated order.
    skus = table.text("sku")
    typed["sku"] = pc.if_else(pc.match_substring(skus, ","), "", skus)
    if "id" not in typed:
        typed["id"] = pa.chunked_array([_ids(table, typed)], cells.TEXT)
    if "stock" in table:
        typed["available"] = pc.greater(table.decimals("stock"), 0)
    if any(values in table for _, values in _VARIATIONS):
        typed["variants"] = _variants(table)
    return table, typed


def _ids(table: Table, typed: Columns) -> list[str]:
    """The file has no ids. The first stands in that no other listing has: SKU, title, or more."""
    columns = (typed["sku"], typed["title"], table.text("image"), table.text("price"))
    rows = list(zip(*(column.to_pylist() for column in columns), strict=True))
    choices = {
        row: [row[0], row[1], row[1] and f"{row[1]} ({row[2].rpartition('/')[2] or row[3]})"]
        for row in rows
    }
    uses = Counter(name for names in choices.values() for name in set(names))
    return [next((n for n in choices[row] if n and uses[n] == 1), choices[row][-1]) for row in rows]


def _variants(table: Table) -> pa.ChunkedArray:
    """Every combination of values. Only the listing has a price, which is the lowest."""
    columns = (table.text(column).to_pylist() for pair in _VARIATIONS for column in pair)
    listings = []
    for record, (name, values, other, others) in enumerate(zip(*columns, strict=True)):
        first, second = _choices(name, values), _choices(other, others)
        if len(first) * len(second) > MAX_VARIANTS:
            raise table.error(record, f"a listing has over {MAX_VARIANTS:,} variations")
        variants = map(variant_with, product(first, second))
        listings.append([variant for variant in variants if variant.id])
    return variant_lists(listings)


def _choices(name: str, values: str) -> list[Option]:
    return [(name, value) for value in dict.fromkeys(map(str.strip, values.split(",")))]
