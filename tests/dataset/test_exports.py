"""Made-up files in the platforms' own formats, cell by cell."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset.catalogue import Catalogue
from dataset.io.catalogues.reading import read_catalogue, read_catalogue_file
from dataset.io.input_file import InputFile
from dataset.normalize.text import plain_text
from dataset.platforms.amazon import amazon_product
from dataset.platforms.shopify import shopify_product
from dataset.platforms.woocommerce import woocommerce_product
from tests.support.places import ROOT

FILES = ROOT / "fixtures" / "files"


def stated(path):
    """Each product's cells that are not blank, by id, with its links as "kind target"."""
    products = {}
    for row in read_catalogue(path).to_frame().to_dict("records"):
        links = zip(row.pop("related_kinds"), row.pop("related"), strict=True)
        row["links"] = [" ".join(link) for link in links]
        product_id = row.pop("id")
        del row["variants"]
        if row["published"]:
            del row["published"]
        products[product_id] = {k: v for k, v in row.items() if v not in ("", None, [])}
    return products


def test_shopify_csv():
    products = stated(FILES / "shopify.csv")
    assert products["harbour-mug"] == {
        "title": "Harbour Mug",
        "description": "Salt & pepper glaze. Holds 300 ml Stackable",
        "brand": "Kilnworks",
        "categories": ["Home > Mugs"],
        "price": 11.5,
        "sku": "0072",
        "image": "https://shop.example/mug.jpg",
        "available": True,
        "links": ["related harbour-jug", "related tea-towel", "complementary tea-towel"],
    }
    assert products["harbour-jug"]["categories"] == ["Jugs"]
    available = {handle: product["available"] for handle, product in products.items()}
    assert available == {
        "harbour-jug": False,
        "harbour-mug": True,
        "tea-towel": True,
        "winter-bowl": False,
    }


def test_shopifys_newer_headers_mean_the_same():
    newer = {
        "Handle": "URL handle",
        "Body (HTML)": "Description",
        "Published": "Published on online store",
        "Variant SKU": "SKU",
        "Variant Inventory Tracker": "Inventory tracker",
        "Variant Inventory Qty": "Inventory quantity",
        "Variant Inventory Policy": "Continue selling when out of stock",
        "Variant Price": "Price",
        "Variant Barcode": "Barcode",
        "Image Src": "Product image URL",
    }
    rows = pd.read_csv(FILES / "shopify.csv", dtype=str).rename(columns=newer)
    rows.to_csv("newer.csv", index=False, sep=";")
    assert stated("newer.csv") == stated(FILES / "shopify.csv")


def test_shopify_json_also_as_pages_saved_one_after_another():
    first = (FILES / "shopify-products.json").read_text()
    Path("pages.json").write_text(first + first.replace("harbour-mug", "big-mug"))
    products = stated("pages.json")
    assert list(products) == ["big-mug", "gift-card", "harbour-mug"]
    assert products["harbour-mug"] == {
        "title": "Harbour Mug",
        "description": "Salt & pepper glaze.",
        "brand": "Kilnworks",
        "categories": ["Mugs"],
        "price": 11.5,
        "sku": "0072",
        "image": "https://shop.example/mug.jpg",
        "available": True,
    }


def test_woocommerce_csv():
    products = stated(FILES / "woocommerce.csv")
    assert list(products) == ["20", "30", "40"]
    assert products["20"] == {
        "title": "Harbour Mug",
        "description": "Stoneware. Salt glaze. Stackable.",
        "brand": "Kilnworks",
        "categories": ["Home > Mugs", "Pots, pans"],
        "price": 9.5,
        "list_price": 11.5,
        "sku": "mug",
        "image": "https://shop.example/mug.jpg",
        "available": True,
        "links": ["upsell 30", "cross_sell 40"],
    }
    assert (products["30"]["price"], products["30"]["links"]) == (29, ["upsell 20"])
    read = read_catalogue_file(InputFile.of(FILES / "woocommerce.csv"))
    assert (read.variants, read.skipped) == (2, {"a variation without its product": 1})


def test_woocommerce_csv_that_pandas_has_saved_again():
    pd.read_csv(FILES / "woocommerce.csv", dtype={"ID": float}).to_csv("again.csv")
    assert stated("again.csv") == stated(FILES / "woocommerce.csv")


def test_woocommerce_json():
    mug, jug = stated(FILES / "woocommerce-products.json").values()
    assert mug == {
        "title": "Harbour Mug – Stoneware",
        "description": "Salt glaze. Stackable.",
        "brand": "Kilnworks",
        "categories": ["Cups & Mugs"],
        "price": 11.5,
        "currency": "EUR",
        "url": "https://shop.example/product/mug/",
        "rating": 4.5,
        "review_count": 2,
        "available": True,
        "links": ["upsell 30", "upsell 31", "cross_sell 40"],
    }
    assert (jug["price"], jug.get("rating")) == (2900, None)


@pytest.mark.parametrize("name", ["merchant.xml", "merchant.tsv"])
def test_google_merchant(name):
    assert stated(FILES / name) == {
        "007": {
            "title": '"Quay" Towel',
            "categories": ["Home > Linens"],
            "price": 8,
            "currency": "EUR",
            "gtin": "0401234567890",
            "links": ["often_bought_with M"],
        },
        "M": {
            "title": "Harbour Mug",
            "description": "Salt & pepper glaze.",
            "categories": ["Home > Mugs"],
            "price": 11.5,
            "list_price": 13,
            "currency": "EUR",
            "url": "https://shop.example/mug",
            "available": True,
            "links": ["accessory 007"],
        },
    }


def test_an_atom_feed():
    Path("feed.xml").write_text(
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry>'
        "<id>tag:1</id><g:id>1</g:id><title>Mug</title><summary>Blue</summary>"
        '<link href="https://shop.example/mug"/></entry></feed>'
    )
    mug = {"title": "Mug", "description": "Blue", "url": "https://shop.example/mug"}
    assert stated("feed.xml") == {"1": mug}


def test_amazon_2014():
    assert stated(FILES / "amazon-2014.json") == {
        "0000000017": {
            "title": "Potter's Mug & Lid",
            "brand": "Kilnworks",
            "categories": ["Home > Mugs", "Gifts"],
            "price": 11.5,
            "currency": "USD",
            "image": "https://shop.example/mug.jpg",
            "links": ["also_viewed B000000002", "also_bought B000000002", "also_bought B000000009"],
        },
        "B000000002": {},
    }


def test_amazon_2018():
    assert stated(FILES / "amazon-2018.json") == {
        "0000000017": {
            "description": "Salt glaze. Stackable.",
            "brand": "Ann Kiln",
            "categories": ["Home > Cups & Mugs"],
            "price": 1011.5,
            "currency": "USD",
            "links": ["also_viewed B000000009", "also_bought B000000002"],
        },
        "B000000002": {"title": "Harbour Jug", "categories": ["Home"]},
    }


def test_amazon_2023():
    assert stated(FILES / "amazon-2023.jsonl")["B000000001"] == {
        "title": "Harbour Mug",
        "description": "Salt glaze. Stackable.",
        "brand": "Kilnworks",
        "categories": ["Home > Mugs"],
        "gtin": "012345678905",
        "image": "https://shop.example/mug.jpg",
        "rating": 4.5,
        "review_count": 12,
    }


_KEYS = (
    "id handle asin title name variants price prices currency_minor_unit review_count available "
    "categories category related also_buy images src brand attributes _links upsells href details"
)
_keys = st.sampled_from(_KEYS.split())
_json = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("a1<b>&;\0\ud800", max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_keys, inner, max_size=3),
    max_leaves=6,
)


@given(record=st.dictionaries(_keys, _json, max_size=8))
def test_json_of_any_shape_gives_a_product_that_can_be_kept(record):
    for to_product in (shopify_product, woocommerce_product, amazon_product):
        assert len(Catalogue.from_products("shop", [to_product(record)])) == 1


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<p>One</p><p>Two<br>Three</p>", "One Two Three"),
        ("H<sub>2</sub>O <style>p{}</style><!-- note -->", "H2O"),
        ("&lt;p&gt;Salt &amp;amp; pepper&lt;/p&gt;", "Salt & pepper"),
        pytest.param("<div>" * 50_000 + "deep", "deep", id="deep"),
        ("R&D, a<b, Size <M>, ?a=1&copy=2", "R&D, a<b, Size <M>, ?a=1&copy=2"),
    ],
)
def test_markup_leaves_and_text_stays(text, plain):
    assert plain_text(text) == plain
