from dataclasses import replace

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.product import Product, Variant

SHAMPOO = Product(
    "shampoo",
    "Shampoo",
    related=("draft", "comb"),
    related_kinds=("related", "related"),
    variants=(
        Variant("sample", size="5 ml", colour="Blue", price=0, available=False),
        Variant("large", size="1 l", colour="Blue", gtin="3", price=30, available=False),
        Variant(
            "small",
            size="250 ml",
            colour="Blue",
            gtin="2",
            price=10,
            list_price=12,
            available=False,
        ),
        Variant("travel", gtin="1", price=4, available=True, published=False),
    ),
)
COMB = Product("comb", "Comb", price=3, sku="C", size="S")
DRAFT = Product("draft", "Draft", published=False)
DISABLED = Product("disabled", "Disabled", variants=(Variant("x", price=2, published=False),))
SHOP = Catalogue.from_products("shop", [SHAMPOO, COMB, DRAFT, DISABLED])


def test_a_product_is_described_by_its_cheapest_published_variant_that_is_not_free():
    shampoo = SHOP.products.set_index("id").loc["shampoo"]
    columns = ["price", "list_price", "gtin", "available", "size", "colour"]
    assert shampoo[columns].tolist() == [10, 12, "2", False, "", "Blue"]


def test_every_product_has_a_variant():
    assert SHOP.variants[["product_id", "id"]].to_numpy().tolist() == [
        ["comb", ""],
        ["disabled", "x"],
        ["draft", ""],
        *(["shampoo", name] for name in ("large", "sample", "small", "travel")),
    ]
    assert SHOP.variants.loc[0, ["price", "sku", "size"]].tolist() == [3, "C", "S"]


def test_the_range_has_nothing_unpublished():
    shown = SHOP.published()
    assert shown.ids.tolist() == ["comb", "shampoo"]
    assert shown.variants["id"].tolist() == ["", "large", "sample", "small"]
    assert shown.degrees.tolist() == [1, 1]


def test_products_follow_their_changed_variants():
    pd.testing.assert_frame_equal(SHOP.with_variants(SHOP.variants[::-1]).products, SHOP.products)
    doubled = SHOP.with_variants(SHOP.variants.assign(price=SHOP.variants["price"] * 2))
    assert doubled.products["price"].tolist() == [6, 4, pd.NA, 20]


def test_variants_with_one_id_are_told_apart_whatever_their_order():
    twins = Variant("M", price=2), Variant("M", price=1)
    for variants in (twins, twins[::-1]):
        shop = Catalogue.from_products("shop", [replace(COMB, variants=variants)])
        assert shop.variants[["id", "price"]].to_numpy().tolist() == [["M", 1], ["M (2)", 2]]
