"""What is particular to the tables that Shopify, WooCommerce and Google Merchant write."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import REQUIRED_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues import conversion
from dataset.io.catalogues.conversion import OWN, TABLE, USUAL_HEADERS, typed_columns
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.platforms.woocommerce import describe
from dataset.product import COMPLEMENTARY, CROSS_SELL, RELATED, UPSELL

SHOPIFY = Layout(
    "Shopify",
    aliases(
        id="Handle, URL handle",
        title="Title",
        description="Body (HTML), Description",
        brand="Vendor",
        categories="Product Category",
        type="Type",
        google_category="Google Shopping / Google Product Category",
        related="*product_recommendation.related_products",
        complementary="*product_recommendation.complementary_products",
        price="Variant Price, Price",
        sku="Variant SKU, SKU",
        gtin="Variant Barcode, Variant Barcodes, Barcode, Barcodes",
        model="Google Shopping / MPN, Google Shopping / Manufacturer part number (MPN)",
        image="Image Src, Product image URL",
        review_count="*metafields.reviews.rating_count",
        stock="Variant Inventory Qty, Inventory quantity",
        stock_tracker="Variant Inventory Tracker, Inventory tracker",
        oversell="Variant Inventory Policy, Continue selling when out of stock",
        published="Published, Published on online store",
        status="Status",
    ),
    REQUIRED_COLUMNS,
    signature=(
        "Handle|URL handle",
        "URL handle|Body (HTML)|Option1 Value|Variant Price|Variant SKU",
    ),
)

WOOCOMMERCE = Layout(
    "WooCommerce",
    aliases(
        id="ID, SKU",
        title="Name",
        type="Type",
        variant_of="Parent",
        description="Description",
        short_description="Short description",
        brand="Brands, Brand",
        categories="Categories",
        upsells="Upsells",
        cross_sells="Cross-sells",
        price="Regular price",
        sale_price="Sale price",
        sale_dates="Date sale price ends",
        sku="SKU",
        image="Images",
        available="In stock?",
    )
    | {"gtin": ["GTIN, UPC, EAN, or ISBN"]},
    REQUIRED_COLUMNS,
    signature=("Type", "Name", "Parent|Upsells|Cross-sells|Visibility in catalog|Is featured?"),
)

MERCHANT = Layout(
    "Google Merchant",
    USUAL_HEADERS
    | aliases(
        categories="product type",
        google_category="google product category",
        related="related product",
        sale_price="sale price",
        sale_dates="sale price effective date",
    ),
    REQUIRED_COLUMNS,
    signature=("id", "link", "image link|item group id|google product category|related product"),
)

_WOOCOMMERCE_COMMA = re.compile(r"(?<!\\),")
_WOOCOMMERCE_NEWLINE = re.compile(r"\\(\\?)n")
_MERCHANT_LINK = re.compile(r"(\w+)\s*:\s*(id|gtin)\s*:\s*([^,]*[^,\s])")


def _any_table(table: Table) -> tuple[Table, Columns]:
    groups = {"variant_of": table.text("variant_of")} if "variant_of" in table else {}
    return table, typed_columns(table) | groups


def _shopify(table: Table) -> tuple[Table, Columns]:
    typed = typed_columns(table, leave=["categories", "related"])
    typed["variant_of"] = typed["id"]
    for name in typed.keys() & {"sku", "gtin"}:  # written as '30235, to stay text in a spreadsheet
        typed[name] = pc.utf8_ltrim(typed[name], "'")
    typed |= _first_categories(table, "categories", "type", "google_category")
    kinds = {"related": RELATED, "complementary": COMPLEMENTARY}
    typed |= _links(table, kinds, lambda cell: re.findall(r"[^;,\s]+", cell))
    if "stock" in table:
        typed["available"] = _shopify_availability(table)
    return table, typed


def _shopify_availability(table: Table) -> pa.ChunkedArray:
    def is_any(column: str, *words: str) -> pa.ChunkedArray:
        return pc.is_in(pc.utf8_lower(table.text(column)), pa.array(words))

    in_stock = pc.greater(table.decimals("stock", signed=True), 0)
    on_sale = pc.or_kleene(in_stock, is_any("oversell", "continue", "true"))
    if "stock_tracker" in table:
        is_variant = pc.invert(is_any("price", ""))  # other rows only add an image
        on_sale = pc.or_kleene(on_sale, pc.and_(is_variant, is_any("stock_tracker", "")))
    # Only a product's first row says whether it is on show.
    hidden = pc.or_(is_any("published", "false"), is_any("status", "draft", "archived"))
    handles = table.text("id")
    return pc.and_not_kleene(on_sale, pc.is_in(handles, handles.filter(hidden).unique()))


def _woocommerce(table: Table) -> tuple[Table, Columns]:
    ids, skus = table.text("id"), table.text("sku")
    # IDs are whole numbers, which pandas saves as 20.0 if one is missing.
    ids = pc.if_else(pc.equal(ids, ""), skus, pc.replace_substring_regex(ids, r"\.0$", ""))
    id_by_sku = dict(zip(skus.to_pylist(), ids.to_pylist(), strict=True)) | {"": ""}

    def named(reference: str) -> str:
        return id_by_sku.get(reference) or reference.removeprefix("id:")

    is_variation = pc.match_substring(table.text("type"), "variation", ignore_case=True)
    parents = pc.if_else(is_variation, table.parsed("variant_of", named, cells.TEXT), "")
    unescaped = {
        name: cells.map_matching(table.text(name), r"\\n", _woocommerce_newlines)
        for name in table.columns.keys() & {"description", "short_description"}
    }
    has_parent = pc.is_in(parents, ids.filter(pc.invert(is_variation)).unique())
    table = replace(table, columns=table.columns | unescaped | {"id": ids, "variant_of": parents})
    table = table.without(pc.and_not(is_variation, has_parent), "a variation without its product")

    typed = typed_columns(table, leave=["categories", "description", "image"])
    typed |= {"variant_of": table.text("variant_of")} | _current_price(table)
    if unescaped:
        both = (
            conversion.free_text(table, name).to_pylist()
            for name in ("short_description", "description")
        )
        typed["description"] = pa.chunked_array([list(map(describe, *both))], cells.TEXT)
    if "categories" in table:
        paths = table.parsed("categories", _woocommerce_list, cells.TEXT_LIST)
        typed["categories"] = conversion.category_lists(table, paths)
    if "image" in table:
        typed["image"] = pc.replace_substring_regex(table.text("image"), r",\s.*", "")
    kinds = {"upsells": UPSELL, "cross_sells": CROSS_SELL}
    return table, typed | _links(table, kinds, lambda cell: [*map(named, _woocommerce_list(cell))])


def _woocommerce_list(cell: str) -> list[str]:
    items = (item.replace("\\,", ",").strip() for item in _WOOCOMMERCE_COMMA.split(cell))
    return list(filter(None, items))


def _woocommerce_newlines(text: str) -> str:
    return _WOOCOMMERCE_NEWLINE.sub(lambda found: "\\n" if found[1] else " ", text)


def _merchant(table: Table) -> tuple[Table, Columns]:
    typed = typed_columns(table, leave=["categories", "related"]) | _current_price(table)
    typed |= _first_categories(table, "categories", "google_category")
    typed["variant_of"] = table.text("variant_of")
    if "related" in table:
        ids = typed["id"].to_pylist()
        by_gtin = dict(zip(typed["gtin"].to_pylist(), ids, strict=True)) if "gtin" in typed else {}
        typed |= conversion.link_columns(
            (
                (by_gtin.get(target, target) if by == "gtin" else target, kind)
                for kind, by, target in _MERCHANT_LINK.findall(",".join(row))
            )
            for row in table.lists("related").to_pylist()
        )
    return table, typed


def _current_price(table: Table) -> Columns:
    """A sale that is bound to dates does not count, or a file would read differently tomorrow."""
    if "sale_price" not in table:
        return {}
    lasting = pc.if_else(pc.equal(table.text("sale_dates"), ""), table.decimals("sale_price"), None)
    return {"price": pc.coalesce(lasting, table.decimals("price"))}


def _first_categories(table: Table, *columns: str) -> Columns:
    """From the first of the columns that has any. Google's may hold a bare number instead."""
    choices = [table.lists(column).to_pylist() for column in columns if column in table]
    first = (next(filter(_names_a_category, row), ()) for row in zip(*choices, strict=True))
    lists = conversion.text_lists(first)
    return {"categories": conversion.category_lists(table, lists)} if choices else {}


def _names_a_category(paths: Sequence[str]) -> bool:
    return bool(paths) and not paths[0].isdecimal() and paths[0] != "Uncategorized"


def _links(table: Table, kinds: dict[str, str], split: Callable[[str], list[str]]) -> Columns:
    """From one column for each kind."""
    if table.columns.keys().isdisjoint(kinds):
        return {}
    rows = zip(*(table.text(column).to_pylist() for column in kinds), strict=True)
    return conversion.link_columns(
        [(t, kind) for cell, kind in zip(row, kinds.values(), strict=True) for t in split(cell)]
        for row in rows
    )


EXPORTS: dict[Layout, Callable[[Table], tuple[Table, Columns]]] = {
    OWN: _any_table,
    SHOPIFY: _shopify,
    WOOCOMMERCE: _woocommerce,
    MERCHANT: _merchant,
    TABLE: _any_table,
}
"""The first layout that a header fits counts. Its reader gives the rows to keep and their typed
columns, where a variant names its product in `variant_of`."""
