"""Parts of made-up product pages."""

import json

from crawler.pages.guards import parse_html
from crawler.pages.product_page import parse_product

URL = "https://shop.example/product/oak-stool"
STOOL = {"@type": "Product", "name": "Oak Stool", "sku": "S-1", "offers": {"price": "49.00"}}


def ld(data):
    source = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{source}</script>'


def read(html):
    return parse_product(parse_html(html), URL)


def tile(name, price="$5.00"):
    return (
        f'<li itemscope itemtype="https://schema.org/Product"><a href="/product/{name}"><img></a>'
        f'<h3 itemprop="name">{name}</h3><a href="/makers/other">Other</a>'
        f'<span class="price" itemprop="price">{price}</span><p>SKU: T-9</p></li>'
    )
