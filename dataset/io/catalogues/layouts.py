"""The headers that shops, platforms and Shelfbridge itself give to the catalogue columns."""

from dataset.columns import COLUMNS, REQUIRED_COLUMNS
from dataset.io.headers import Layout


def _headers(**names: str) -> dict[str, list[str]]:
    return {column: headers.split(", ") for column, headers in names.items()}


_USUAL = _headers(
    id="id, product id, item id, asin, parent asin, sku, product sku, item sku, product code, "
    "item code, "
    "stock code, item number, item no, article number, product number, handle, uniq id",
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
    price="price, current price, selling price, unit price, retail price, regular price, "
    "list price, price amount, price value, price usd, price eur, price gbp",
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
    variant_of="variant of, item group id, parent sku",
)

TABLE = Layout("table", _USUAL, REQUIRED_COLUMNS)

OWN = Layout("Shelfbridge", {name: [name] for name in COLUMNS}, REQUIRED_COLUMNS, tuple(COLUMNS))

SHOPIFY = Layout(
    "Shopify",
    _headers(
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
    marks=("Handle|URL handle", "URL handle|Body (HTML)|Option1 Value|Variant Price|Variant SKU"),
)

WOOCOMMERCE = Layout(
    "WooCommerce",
    _headers(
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
    marks=("Type", "Name", "Parent|Upsells|Cross-sells|Visibility in catalog|Is featured?"),
)

MERCHANT = Layout(
    "Google Merchant",
    _USUAL
    | _headers(
        categories="product type",
        google_category="google product category",
        related="related product",
        sale_price="sale price",
        sale_dates="sale price effective date",
    ),
    REQUIRED_COLUMNS,
    marks=("id", "link", "image link|item group id|google product category|related product"),
)

CATALOGUE_LAYOUTS = (OWN, SHOPIFY, WOOCOMMERCE, MERCHANT, TABLE)

LINKS = Layout(
    "links",
    _headers(
        source="source, source id, from, from id, src, product id, id, item, product, sku, asin",
        target="target, target id, to, to id, dst, related id, related, related item, "
        "related product, related product id, related sku",
        rank="rank, position",
        kind="kind",
    ),
    required=("source", "target"),
)
