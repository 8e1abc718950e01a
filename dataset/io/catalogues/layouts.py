"""The usual headers of a plain table, and those of the tables that Shelfbridge writes."""

import re
from collections.abc import Sequence

from dataset.columns import COLUMNS, PRODUCT_PREFIX, REQUIRED_COLUMNS, SUMMARY_COLUMNS
from dataset.io.headers import Layout, aliases, header_key
from dataset.normalize.currency_signs import is_currency_name
from dataset.normalize.options import MEASURE_UNITS

USUAL_HEADERS = aliases(
    id="id, product id, item id, asin, parent asin, sku, product sku, item sku, product code, "
    "item code, stock code, item number, item no, article number, product number, handle, uniq id",
    title="title, product title, product name, name, item name, item title",
    description="description, product description, long description, item description, "
    "body html, short description, desc, summary",
    brand="brand, brand name, product brand, brands, vendor, manufacturer",
    categories="categories, category, category path, product category, product categories, "
    "category name, breadcrumbs, product type, department",
    subcategory="subcategory",
    related="related, related ids, related products, related items, related skus, "
    "also shopped, customers also shopped, also viewed, also bought, recommendations",
    related_kinds="related kinds",
    price="price, current price, selling price, our price, web price, online price, final price, "
    "unit price, retail price, regular price, list price, price amount, price value, "
    "product price, item price, original price, sale price, offer price, discounted price, "
    "preis, prix, precio, prezzo, prijs, preço, pris, cena",
    sale_price="sale price, special price, discounted price, discount price, offer price",
    list_price="list price, compare at price, regular price, original price, was price, "
    "old price, rrp, msrp, mrp",
    currency="currency, currency code, price currency",
    sku="sku, product sku, item sku",
    gtin="gtin, gtin13, ean, ean13, upc, barcode, isbn",
    model="model, model number, mpn, part number",
    url="url, product url, link, permalink, product link",
    image="image, image url, image link, image src, images, image urls, thumbnail",
    rating="rating, average rating, avg rating, stars",
    review_count="review count, reviews count, number of reviews, num reviews, rating count",
    listing_rank="listing rank",
    available="available, in stock, is in stock, availability",
    stock="stock status, stock, stock quantity, stock qty, stock level, quantity in stock, "
    "inventory, inventory quantity",
    size="size, product size, pack size, package size, pack quantity",
    weight="weight, net weight, volume, net content",
    unit="size unit, weight unit, volume unit, unit of measure, uom, unit",
    colour="colour, color, primary colour, primary color, colour name, color name",
    gender="gender, target gender",
    published="published, is published, enabled, active, is active",
    status="status, product status",
    type="type, typ, tipo, rodzaj, тип, tür, tyyppi, típus",
    variants="variants",
    variant_of="variant of, item group id, parent sku",
    variant_id="variant id",
    options="options, variant, variant name, variant title",
)

_PRICES = {header_key(h) for c in ("price", "sale_price", "list_price") for h in USUAL_HEADERS[c]}
_MEASURES = {header_key(h) for c in ("size", "weight") for h in USUAL_HEADERS[c]}
_UNIT_PLACES = [
    re.compile(r"(?P<name>.+?)[\s_]*[(\[](?:in )?(?P<unit>[^()\[\]]+)[)\]]", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)[\s_,/-]+(?:in[ _])?(?P<unit>[^\s_]+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+[a-z])(?P<unit>[A-Za-z]{3}|\W)"),
    re.compile(r"(?P<unit>[^\s_]+)[\s_](?P<name>.+)"),
]


def split_unit(header: str) -> tuple[str, str]:
    """The name and unit of `Price (INR)` or `weight_kg`. Any other header has no unit."""
    for found in filter(None, (place.fullmatch(header.strip()[:80]) for place in _UNIT_PLACES)):
        key, unit = header_key(found["name"]), found["unit"].strip()
        is_price = key in _PRICES and is_currency_name(unit)
        if is_price or (key in _MEASURES and unit.lower() in MEASURE_UNITS):
            return found["name"], unit
    return header, ""


def without_units(header: Sequence[str]) -> list[str]:
    """Of one column in several units, that without any counts, or else the last by the alphabet."""
    names, taken = list(header), set(map(header_key, header))
    for position in sorted(range(len(header)), key=lambda p: header[p].lower(), reverse=True):
        name, _ = split_unit(header[position])
        if header_key(name) not in taken:
            taken.add(header_key(name))
            names[position] = name
    return names


TABLE = Layout("table", USUAL_HEADERS, REQUIRED_COLUMNS, rename=without_units, nested=["variants"])

_IN_EVERY_EXPORT = tuple(COLUMNS)[: tuple(COLUMNS).index("available") + 1]
OWN = Layout(
    "Shelfbridge",
    {name: [name] for name in COLUMNS},
    REQUIRED_COLUMNS,
    _IN_EVERY_EXPORT,
    nested=["variants"],
    is_clean=True,
)

_OF_VARIANTS = ("variant_id", "options", "pack_quantity")
_OF_PRODUCTS = (PRODUCT_PREFIX + name for name in SUMMARY_COLUMNS)
OWN_VARIANTS = Layout(
    "Shelfbridge variants",
    {name: [name] for name in (*COLUMNS, *_OF_VARIANTS, *_OF_PRODUCTS) if name != "variants"},
    REQUIRED_COLUMNS,
    (*_IN_EVERY_EXPORT, *_OF_VARIANTS),
    is_clean=True,
)
"""What `Catalogue.to_variant_frame` gives."""
