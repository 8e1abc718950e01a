"""The kinds of order file, and the headers that each uses."""

from dataset.io.headers import Layout

MAX_NUMBERED_LINES = 200


def _names(listed: str) -> list[str]:
    return listed.split(", ")


_TITLE = _names("title, item name, product name, product title, item description, description")
_ITEM = _names(
    "item, item id, product id, stock code, sku, product sku, item sku, product code, item code, "
    "item number, article id, article, asin, product"
)
_COLUMNS = {
    "customer": _names(
        "customer, customer id, customer number, customer no, customer code, user, user id, "
        "client, client id, member id, member number, household id, buyer, buyer id, customer name"
    ),
    "item": [*_ITEM, *_TITLE],
    "time": _names(
        "time, timestamp, date time, order date, invoice date, purchase date, transaction date, "
        "created at, ordered at, order time, date created, *timestamp"
    ),
    "date": ["date", "day"],
    "order": _names(
        "order, order id, order number, order no, invoice no, invoice, invoice number, "
        "invoice id, basket, basket id, transaction id, receipt"
    ),
    "quantity": _names("quantity, qty, item quantity, quantity ordered, units"),
    "title": _TITLE,
    "email": _names("email, customer email, billing email, email billing, email address"),
    "status": ["order status", "status"],
}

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
    marks=["lineitem name|lineitem sku"],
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
        "item": ["item sku", "sku", "item product id", "product id", "item name", *_ITEM, *_TITLE],
        "quantity": ["quantity refund", *_COLUMNS["quantity"]],
    },
    required=["item"],
    marks=["billing email|email billing|customer user|item product id|quantity refund"],
)

# These three have one row for an order, and its lines in one cell or in numbered columns.
_WHOLE_ORDER = {
    c: names for c, names in _WOOCOMMERCE.items() if c not in ("item", "title", "quantity")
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
    marks=["line item 1|product item 1 sku|product item 1 id|product item 1 name"],
)
PACKED_LINES = Layout(
    "WooCommerce orders with packed lines",
    {**_WHOLE_ORDER, "lines": ["line items"]},
    required=["lines"],
    marks=["line items", "order id|order number"],
)
ANALYTICS = Layout(
    "WooCommerce Analytics orders",
    {**_WHOLE_ORDER, "lines": ["products"]},
    required=["lines"],
    marks=["products", "items sold"],
)

LAYOUTS = (SHOPIFY, NUMBERED_LINES, PACKED_LINES, ANALYTICS, WOOCOMMERCE, ORDERS)
