"""Shopify's product CSV, with its older and its newer headers."""

import re
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import REQUIRED_COLUMNS, Columns, positions
from dataset.io.catalogues import conversion
from dataset.io.catalogues.lists import first_categories, links_by_kind
from dataset.io.catalogues.options import option_columns
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.platforms.shopify import NO_OPTION
from dataset.product import COMPLEMENTARY, RELATED
from dataset.variants import first_filled

_OPTIONS = [(f"Option{n} Name", f"Option{n} Value") for n in (1, 2, 3)]
METAFIELDS = {
    kind: f"shopify--discovery--product_recommendation.{kind}_products"
    for kind in (RELATED, COMPLEMENTARY)
}
"""Those of Search & Discovery. Other apps have the same keys in namespaces of their own."""

LAYOUT = Layout(
    "Shopify",
    aliases(
        id="Handle, URL handle",
        title="Title",
        description="Body (HTML), Description",
        brand="Vendor",
        categories="Product Category",
        type="Type",
        google_category="Google Shopping / Google Product Category",
        related=f"*{METAFIELDS[RELATED]}",
        complementary=f"*{METAFIELDS[COMPLEMENTARY]}",
        price="Variant Price, Price",
        list_price="Variant Compare At Price, Compare-at price",
        sku="Variant SKU, SKU",
        gtin="Variant Barcode, Variant Barcodes, Barcode, Barcodes",
        model="Google Shopping / MPN, Google Shopping / Manufacturer part number (MPN)",
        gender="Google Shopping / Gender, *metafields.shopify.target-gender",
        image="Image Src, Product image URL",
        review_count="*metafields.reviews.rating_count",
        stock="Variant Inventory Qty, Inventory quantity",
        stock_tracker="Variant Inventory Tracker, Inventory tracker",
        oversell="Variant Inventory Policy, Continue selling when out of stock",
        published="Published, Published on online store",
        status="Status",
    )
    | {name: [name] for option in _OPTIONS for name in option},
    REQUIRED_COLUMNS,
    signature=(
        "Handle|URL handle",
        "URL handle|Body (HTML)|Option1 Value|Variant Price|Variant SKU",
    ),
)


def read(table: Table, day: date) -> tuple[Table, Columns]:
    typed = conversion.typed_columns(table, day, leave=["categories", "related"])
    for name in typed.keys() & {"sku", "gtin"}:  # written as '30235, to stay text in a spreadsheet
        typed[name] = pc.utf8_ltrim(typed[name], "'")
    typed |= first_categories(table, "categories", "type", "google_category")
    kinds = {"related": RELATED, "complementary": COMPLEMENTARY}
    typed |= links_by_kind(table, kinds, handles_in)
    if "stock" in table:
        typed["available"] = _availability(table)
    if "published" in typed:  # only one of a product's rows says so
        handles = typed["id"]
        hidden = handles.filter(pc.invert(typed["published"])).unique()
        typed["product_published"] = pc.invert(pc.is_in(handles, hidden))
        typed["published"] = pc.is_valid(handles)
    return table, typed | _variant_rows(table, typed)


def handles_in(cell: str) -> list[str]:
    return re.findall(r"[^;,\s]+", cell)


def _variant_rows(table: Table, typed: Columns) -> Columns:
    """A row that states nothing of a variant only adds an image."""
    handles = typed["id"]

    def of_product(column: str) -> pa.ChunkedArray:
        is_filled = pc.not_equal(table.text(column), "")
        first = pc.index_in(handles, handles.filter(is_filled).combine_chunks())
        return table.text(column).filter(is_filled).take(first).fill_null("")

    def values(column: str) -> pa.ChunkedArray:
        return pc.if_else(conversion.is_any(table, column, *NO_OPTION), "", table.text(column))

    stated = [(of_product(name), values(value)) for name, value in _OPTIONS if value in table]
    options = option_columns(len(table), stated)
    names = first_filled(options["variant_id"], typed.get("sku", table.text("sku")))
    is_offer = pc.not_equal(first_filled(names, table.text("price")), "").to_numpy()
    offers = pa.table({"handle": handles, "name": names, "price": table.text("price")})
    distinct = offers.filter(is_offer).group_by(offers.column_names).aggregate([])
    counts = pc.value_counts(distinct["handle"])
    several = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    is_variant = pc.not_equal(options["options"], "").to_numpy() | (
        is_offer & (positions(handles, pa.chunked_array([several])) >= 0)
    )
    if not stated:
        del options["size"], options["colour"]
    return options | {
        "variant_of": handles,
        "variant_id": names,
        "is_variant": pa.chunked_array([is_variant]),
    }


def _availability(table: Table) -> pa.ChunkedArray:
    in_stock = pc.greater(table.decimals("stock", signed=True), 0)
    on_sale = pc.or_kleene(in_stock, conversion.is_any(table, "oversell", "continue", "true"))
    if "stock_tracker" not in table:
        return on_sale
    is_untracked = conversion.is_any(table, "stock_tracker", "")
    return pc.or_kleene(on_sale, pc.and_not(is_untracked, conversion.is_any(table, "price", "")))
