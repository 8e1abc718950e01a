"""The product export of Magento 2 and Adobe Commerce."""

import re
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import REQUIRED_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues import conversion
from dataset.io.catalogues.lists import category_lists, links_by_kind
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.options import Option, variant_with
from dataset.normalize.text import plain_text
from dataset.platforms.woocommerce import describe
from dataset.product import CATEGORY_SEPARATOR, CROSS_SELL, RELATED, UPSELL

LAYOUT = Layout(
    "Magento",
    aliases(
        id="sku",
        sku="sku",
        store_view="store_view_code",
        title="name",
        description="description",
        short_description="short_description",
        brand="brand, manufacturer",
        categories="categories",
        online="product_online",
        visibility="visibility",
        price="price",
        sale_price="special_price",
        sale_starts="special_price_from_date",
        sale_ends="special_price_to_date",
        image="base_image",
        available="is_in_stock",
        attributes="additional_attributes",
        related="related_skus",
        cross_sells="crosssell_skus",
        upsells="upsell_skus",
        variations="configurable_variations",
    ),
    REQUIRED_COLUMNS,
    signature=("sku", "store_view_code|attribute_set_code|configurable_variations|product_online"),
)

_NEXT_PAIR = re.compile(r",(?=\w+=)")
_BRANDS = ("brand", "manufacturer")
_BARCODES = ("gtin", "ean", "upc", "barcode")


def read(table: Table, day: date) -> tuple[Table, Columns]:
    skus, is_default = table.text("id"), conversion.is_any(table, "store_view", "", "admin")
    has_default = pc.is_in(skus, skus.filter(is_default).unique())
    table = table.without(
        pc.and_not(has_default, is_default), "a store view's own wording or price"
    )

    typed = conversion.typed_columns(table, day, leave=["categories", "related"])
    if "short_description" in table:
        short, long = (conversion.free_text(table, c) for c in ("short_description", "description"))
        both = map(describe, short.to_pylist(), long.to_pylist(), strict=True)
        typed["description"] = pa.chunked_array([list(both)], cells.TEXT)
    if "categories" in table:
        paths = table.parsed("categories", _paths, cells.TEXT_LIST)
        typed["categories"] = category_lists(table, paths)
    kinds = {"related": RELATED, "upsells": UPSELL, "cross_sells": CROSS_SELL}
    typed |= links_by_kind(table, kinds, lambda c: re.findall(r"[^,\s][^,]*", c))
    typed |= _from_attributes_and_variations(table, typed)
    if "online" in table or "visibility" in table:
        is_off = conversion.is_any(table, "online", "0", "2", "0.0", "2.0")
        has_no_page = conversion.is_any(table, "visibility", "not visible individually")
        is_hidden = pc.or_(is_off, pc.and_not(has_no_page, typed["is_variant"]))
        typed["published"] = pc.invert(is_hidden)
    return table, typed


def _from_attributes_and_variations(table: Table, typed: Columns) -> Columns:
    """A configurable product lists its children as `sku=TEE-S,size=S|sku=TEE-M,size=M`."""
    skus = typed["id"].to_pylist()
    children: dict[str, tuple[str, list[Option]]] = {}
    for parent, cell in sorted(zip(skus, table.text("variations").to_pylist(), strict=True)):
        for child in map(_pairs, cell.split("|")):
            if sku := child.pop("sku", ""):
                children.setdefault(sku, (parent, list(child.items())))
    attributes = list(map(_pairs, table.text("attributes").to_pylist()))
    placed = [
        children.get(sku) or (sku, [(name, own.get(name, "")) for name in ("color", "size")])
        for sku, own in zip(skus, attributes, strict=True)
    ]
    variants = [variant_with(options) for _, options in placed]

    def first(names: tuple[str, ...]) -> list[str]:
        return [next(filter(None, map(own.get, names)), "") for own in attributes]

    found = {
        "variant_of": [parent for parent, _ in placed],
        "options": [variant.options for variant in variants],
        "size": [variant.size for variant in variants],
        "colour": [variant.colour for variant in variants],
        "pack_quantity": [variant.pack_quantity for variant in variants],
        "gtin": list(map(find_gtin, first(_BARCODES))),
        "brand": [] if "brand" in typed else list(map(plain_text, first(_BRANDS))),
    }
    columns = {name: pa.chunked_array([v], cells.TEXT) for name, v in found.items() if any(v)}
    return columns | {"is_variant": pa.chunked_array([[sku in children for sku in skus]])}


def _pairs(cell: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in _NEXT_PAIR.split(cell))
    return {name.strip(): value.strip().strip('"') for name, _, value in pairs if value}


def _paths(cell: str) -> list[str]:
    """Each starts at a root that no shopper sees. Only a name's comma has a space after it."""
    paths = (re.split(r"(?<!\\)/", path) for path in re.split(r",(?! )", cell))
    return [CATEGORY_SEPARATOR.join(levels[1:]).replace("\\/", "/") for levels in paths]
