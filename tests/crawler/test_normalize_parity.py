"""A value reads the same on a page and in a file."""

import json
from pathlib import Path

import pandas as pd
import pytest

import shelfbridge
from dataset.io.catalogues import catalogue_from_frame


def on_a_page_and_in_a_file(column, cell, *, item=(), html=""):
    data = json.dumps({"@type": "Product", "name": "Shirt", "sku": "S-1"} | dict(item))
    page = f'<script type="application/ld+json">{data}</script>{html}'
    Path("page.html").write_text(page, encoding="utf-8")
    rows = pd.DataFrame([{"id": "S-1", "title": "Shirt", column: cell}])
    tables = shelfbridge.extract("page.html"), catalogue_from_frame("shop", rows).to_frame()
    return [table.iloc[0] for table in tables]


@pytest.mark.parametrize(
    ("written", "price", "currency"),
    [
        ("12 zł", 12, "PLN"),
        ("12 ₽", 12, "RUB"),
        ("319.4 gbp", 319.4, "GBP"),
        ("1.299,50 €", 1299.5, "EUR"),
        ("£1,299.50", 1299.5, "GBP"),
        ("1 299 Kč", 1299, "CZK"),
        ("R$ 49,90", 49.9, "BRL"),
        ("USD 5", 5, "USD"),
        ("$5.25", 5.25, "$"),
    ],
)
def test_money(written, price, currency):
    html = f'<h1>Shirt</h1><p class="price">{written}</p>'
    for row in on_a_page_and_in_a_file("price", written, html=html):
        assert (row["price"], row["currency"]) == (price, currency)


@pytest.mark.parametrize(
    ("written", "available"),
    [
        *((term, True) for term in ("OnlineOnly", "PreSale", "MadeToOrder", "InStoreOnly")),
        *((term, True) for term in ("in stock", "https://schema.org/BackOrder")),
        *((term, False) for term in ("out_of_stock", "Discontinued", "http://schema.org/SoldOut")),
    ],
)
def test_availability(written, available):
    item = {"offers": {"availability": written}}
    for row in on_a_page_and_in_a_file("available", written, item=item):
        assert row["available"] == available


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Shirt Size <M> blue", "Shirt Size <M> blue"),
        ("R&D shirt, a<b", "R&D shirt, a<b"),
        ("Salt &amp;amp; pepper", "Salt & pepper"),
        ("<b>Oa</b>k<br>stool", "Oak stool"),
        ("&lt;p&gt;Cafe\u0301&nbsp;mug&lt;/p&gt;", "Café mug"),
    ],
)
def test_text(written, title):
    for row in on_a_page_and_in_a_file("title", written, item={"name": written}):
        assert row["title"] == title


@pytest.mark.parametrize("written", ["4006381333931", "036000291452"])
def test_barcodes(written):
    for row in on_a_page_and_in_a_file("gtin", written, item={"gtin": written}):
        assert row["gtin"] == written


@pytest.mark.parametrize("written", ["1204", "1,204", "1.204", "1 204"])
def test_counts(written):
    item = {"aggregateRating": {"reviewCount": written}}
    for row in on_a_page_and_in_a_file("review_count", written, item=item):
        assert row["review_count"] == 1204
