"""Made-up orders with the mistakes and clashes that real ones have."""

import numpy as np
import pandas as pd
import pytest

import shelfbridge
from dataset.catalogue import Catalogue
from dataset.product import Product, Variant
from recsys.purchases.sales_forecast import SalesForecast
from recsys.purchases.shop_links import of_products
from shelfbridge.api.orders import load_orders


@pytest.mark.parametrize("typo", ["2042-03-01", "2025-01-20", "1924-03-01"])
def test_a_mistyped_year_hardly_moves_demand(typo):
    random = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", "2024-12-31", periods=3000).strftime("%Y-%m-%d")
    seasonal = np.arange(3000) // 100 + random.integers(10, size=3000)
    lines = pd.DataFrame({"customer": random.integers(1, 900, 3000), "item": seasonal, "day": days})
    right = SalesForecast().demand(load_orders(lines))
    lines.loc[500, "day"] = typo
    assert SalesForecast().demand(load_orders(lines)) == pytest.approx(right, abs=0.01)


SHOP = Catalogue.from_products(
    "shop",
    [
        Product("101", "Tent", sku="102"),
        Product("102", "Pegs", sku="101"),
        Product("103", "Kettle"),
        Product("104", "Tee", variants=(Variant("201", sku="T-S"), Variant("202", sku="T-M"))),
    ],
)


@pytest.mark.parametrize(
    ("columns", "titles"),
    [
        ({"sku": ["102", "T-M", "103"]}, ["Tent", "Tee"]),
        ({"product_id": ["102", "202", "103"]}, ["Pegs", "Kettle", "Tee"]),
        ({"item": ["102", "T-M"], "title": ["Tent", "Tee, M"]}, ["Tent", "Tee"]),
        ({"sku": ["102", ""], "title": ["Old name", "Kettle"]}, ["Tent", "Kettle"]),
    ],
)
def test_an_item_is_looked_up_by_its_own_kind_of_code(columns, titles):
    orders = load_orders(pd.DataFrame({"customer": "ann", **columns}))
    assert of_products(orders, SHOP).titles.tolist() == titles


def test_link_gives_each_column_choice_to_the_file_that_has_it():
    names = ["Ridge Tent", "Steel Pegs", "Camp Kettle", "Enamel Mug"]
    shop = pd.DataFrame({"id": list("abcd"), "Bezeichnung": names, "Marke": "Tarn"})
    orders = pd.DataFrame({"Kunde": np.arange(80) // 2 + 1, "Artikel": list("abcd") * 20})
    columns = {"title": "Bezeichnung", "brand": "Marke", "customer": "Kunde", "item": "Artikel"}
    links = shelfbridge.link(shop, shop, orders=orders, columns=columns, encoder="none")
    assert set(links["left_title"]) == set(names)
