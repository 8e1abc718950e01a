"""Real exports, checked against a count that shares no code with the readers."""

import csv
import gzip
import json
import re

import pandas as pd
import pytest

from dataset.io.catalogues import read_catalogue
from tests.support.places import real_data


def _csv_rows(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))


def _handles(text):
    return {row["Handle"] for row in _csv_rows(text)}


def _merchant_groups(text):
    items = (
        dict(re.findall(r"<g:(id|item_group_id)>(.*?)<", item)) for item in text.split("<item>")[1:]
    )
    return {item.get("item_group_id", item["id"]) for item in items}


@pytest.mark.parametrize(
    ("name", "count", "ids_in"),
    [
        ("exports/shopify-fashion.csv", 997, _handles),
        ("exports/shopify-apparel.csv", 25, _handles),
        (
            "exports/shopify-products.json",
            3,
            lambda t: {p["handle"] for p in json.loads(t)["products"]},
        ),
        (
            "exports/woocommerce-sample.csv",
            18,
            lambda t: {r["ID"] for r in _csv_rows(t) if r["Type"] != "variation"},
        ),
        ("exports/woocommerce-store-api.json", 18, lambda t: {str(p["id"]) for p in json.loads(t)}),
        ("exports/google-merchant-feed.xml", 5, _merchant_groups),
        (
            "amazon/meta_Magazine_Subscriptions.json.gz",
            2320,
            lambda t: set(re.findall(r'"asin": "(\w+)"', t)),
        ),
    ],
)
def test_a_real_file_gives_the_ids_that_a_plain_count_finds(name, count, ids_in):
    path = real_data(name)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    catalogue = read_catalogue(path)
    assert len(catalogue) == count
    assert set(catalogue.ids) == ids_in(content.decode("utf-8-sig"))
    assert not catalogue.text.str.contains(r"</?(?:p|span|br|div)\b|&(?:amp|nbsp|#\d+);").any()


@pytest.mark.parametrize("language", ["english", "swedish"])
def test_real_shopify_headers_lead_to_their_links(language):
    header = next(
        csv.reader([real_data(f"exports/shopify-header-{language}.csv").read_text("utf-8-sig")])
    )
    row = ["b" if name.endswith(".related_products)") else "" for name in header]
    pd.DataFrame([["a", "Mug", *row[2:]]], columns=header).to_csv("shop.csv", index=False)
    assert read_catalogue("shop.csv").links.to_numpy().tolist() == [["a", "b", 1, "related"]]


def test_every_variant_of_a_real_export_arrives_with_its_prices():
    path = real_data("exports/shopify-snowdevil.csv")
    expected = sorted(
        (row["Handle"], float(row["Variant Price"]), float(row["Variant Compare At Price"] or -1))
        for row in _csv_rows(path.read_text("utf-8-sig"))
        if row["Variant Price"]
    )
    variants = read_catalogue(path).variants[["product_id", "price", "list_price"]]
    assert sorted(variants.fillna(-1).itertuples(index=False, name=None)) == expected
    assert variants["list_price"].count() == 109
