"""WooCommerce's product CSV."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import REQUIRED_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues import conversion
from dataset.io.catalogues.exports.woocommerce_headers import in_english
from dataset.io.catalogues.lists import category_lists, links_by_kind
from dataset.io.catalogues.options import option_columns
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.normalize.availability import find_availability
from dataset.normalize.numbers import parse_decimal
from dataset.normalize.text import plain_text
from dataset.platforms.woocommerce import BRAND_ATTRIBUTE, describe
from dataset.product import CROSS_SELL, UPSELL
from dataset.variants import first_filled

MAX_ATTRIBUTES = 30
_ATTRIBUTES = [
    (f"Attribute {n} name", f"Attribute {n} value(s)") for n in range(1, MAX_ATTRIBUTES + 1)
]

LAYOUT = Layout(
    "WooCommerce",
    aliases(
        id="ID, SKU",
        title="Name",
        type="Type",
        variant_of="Parent",
        published="Published",
        visibility="Visibility in catalog",
        description="Description",
        short_description="Short description",
        brand="Brands, Brand",
        categories="Categories",
        upsells="Upsells",
        cross_sells="Cross-sells",
        price="Regular price",
        sale_price="Sale price",
        sale_starts="Date sale price starts",
        sale_ends="Date sale price ends",
        sku="SKU",
        image="Images",
        available="In stock?",
    )
    | {"gtin": ["GTIN, UPC, EAN, or ISBN"]}
    | {name: [name] for attribute in _ATTRIBUTES for name in attribute},
    REQUIRED_COLUMNS,
    signature=("Type", "Name", "Parent|Upsells|Cross-sells|Visibility in catalog|Is featured?"),
    rename=in_english,
)
FEW_COLUMNS = replace(LAYOUT, signature=("ID", "Type", "Name", "Regular price", "Published"))
"""The admin chooses which columns to export."""

_COMMA = re.compile(r"(?<!\\),")
_NEWLINE = re.compile(r"\\(\\?)n")


def has_variations(table: Table) -> bool:
    """Whether a table is WooCommerce's whatever its headers: the types are never translated."""
    if "type" not in table or table.is_list("type"):
        return False
    types = {cell.partition(",")[0] for cell in table.text("type").unique().to_pylist()}
    return {"variable", "variation"} <= types


def read(table: Table, day: date) -> tuple[Table, Columns]:
    ids, skus = table.text("id"), table.text("sku")
    # IDs are whole numbers, which pandas saves as 20.0 if one is missing.
    ids = first_filled(pc.replace_substring_regex(ids, r"\.0$", ""), skus)
    id_by_sku = dict(sorted(zip(skus.to_pylist(), ids.to_pylist(), strict=True))) | {"": ""}

    def named(reference: str) -> str:
        return id_by_sku.get(reference) or reference.removeprefix("id:")

    is_variation = pc.match_substring(table.text("type"), "variation", ignore_case=True)
    if "variant_of" in table:
        parents = table.parsed("variant_of", named, cells.TEXT)
    else:
        parents = _parents_by_name(table, ids)
    parents = pc.if_else(is_variation, parents, "")
    unescaped = {
        name: cells.map_matching(table.text(name), r"\\n", _without_newlines)
        for name in table.columns.keys() & {"description", "short_description"}
    }
    has_parent = pc.is_in(parents, ids.filter(pc.invert(is_variation)).unique())
    table = replace(table, columns=table.columns | unescaped | {"id": ids, "variant_of": parents})
    table = table.without(pc.and_not(is_variation, has_parent), "a variation without its product")

    leave = ["categories", "description", "image", "brand", "published"]
    typed = conversion.typed_columns(table, day, leave)
    if "published" in table:
        typed["published"] = table.parsed("published", _is_published, pa.bool_()).fill_null(True)
    if unescaped:
        both = (
            conversion.free_text(table, name).to_pylist()
            for name in ("short_description", "description")
        )
        typed["description"] = pa.chunked_array(
            [list(map(describe, *both, strict=True))], cells.TEXT
        )
    if "categories" in table:
        paths = table.parsed("categories", items_in, cells.TEXT_LIST)
        typed["categories"] = category_lists(table, paths)
    if "image" in table:
        typed["image"] = pc.replace_substring_regex(table.text("image"), r",\s.*", "")
    kinds = {"upsells": UPSELL, "cross_sells": CROSS_SELL}
    typed |= links_by_kind(table, kinds, lambda cell: [*map(named, items_in(cell))])
    return table, typed | _brands(table) | _variant_rows(table)


def items_in(cell: str) -> list[str]:
    return list(filter(None, (item.replace("\\,", ",").strip() for item in _COMMA.split(cell))))


def _parents_by_name(table: Table, ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """A variation has its product's name, and perhaps " - " and its options."""
    names = table.text("title")
    is_variable = pc.starts_with(table.text("type"), "variable", ignore_case=True)
    variable = pa.table({"name": names, "id": ids}).filter(is_variable)
    ids_by_name = defaultdict(set)
    for row in variable.to_pylist():
        ids_by_name[row["name"]].add(row["id"])

    def parent(name: str) -> str:
        while name and name not in ids_by_name:
            name = name.rpartition(" - ")[0]
        return min(ids_by_name[name]) if len(ids_by_name.get(name, ())) == 1 else ""

    return cells.map_distinct(names, parent, cells.TEXT)


def _variant_rows(table: Table) -> Columns:
    """An attribute with several values lists a product's choices, and is no option of its own."""
    parents = table.text("variant_of")
    is_variation = pc.not_equal(parents, "")
    stated = [
        (table.text(name), table.parsed(value, _only_item, cells.TEXT))
        for name, value in _ATTRIBUTES
        if value in table
    ]
    options = option_columns(len(table), stated) if stated else {}
    return options | {
        "variant_of": first_filled(parents, table.text("id")),
        "variant_id": table.text("id"),
        "is_variant": is_variation,
    }


def _brands(table: Table) -> Columns:
    """The first brand's top level: a cell reads `Tarn, Tarn > Tarn Kids`."""
    listed = [table.text("brand")] + [
        pc.if_else(conversion.is_any(table, name, *BRAND_ATTRIBUTE), table.text(value), "")
        for name, value in _ATTRIBUTES
        if value in table
    ]

    def brand(cell: str) -> str:
        return plain_text("".join(items_in(cell)[:1]).partition(" > ")[0])

    brands = cells.map_distinct(first_filled(*listed), brand, cells.TEXT)
    return {"brand": brands} if "brand" in table or cells.any_match(brands, ".") else {}


def _is_published(cell: str) -> bool:
    """0 is private or disabled, -1 a draft, and 2 awaits review."""
    flag = None if any(map(str.isdigit, cell)) else find_availability(cell)
    return parse_decimal(cell, ".", signed=True) in (None, 1) if flag is None else flag


def _only_item(cell: str) -> str:
    items = items_in(cell)
    return items[0] if len(items) == 1 else ""


def _without_newlines(text: str) -> str:
    return _NEWLINE.sub(lambda found: "\\n" if found[1] else " ", text)
