"""Variants and schema.org's prices, on made-up pages."""

import json
from dataclasses import replace
from itertools import permutations

import pytest

from crawler.pages import macys
from crawler.pages.guards import parse_html
from crawler.pages.saved import read_saved_pages
from dataset.product import Variant
from tests.support.pages import STOOL, URL, ld, read

GROUP = {"@type": "ProductGroup", "@id": "#group", "name": "Oak Stool", "productGroupID": "G7"}
MACYS_URL = "https://shop.example/shop/product/x?ID=101"


def member(size, price, **more):
    was = {"price": 70, "priceType": "https://schema.org/StrikethroughPrice"}
    offer = {"price": price, "priceSpecification": was, "availability": "InStock"}
    named = {"@type": "Product", "name": f"{size} stool", "sku": f"S-{size}"}
    return named | {"size": {"name": size}, "color": "Oak", "offers": offer} | more


MEMBERS = [member("Tall", 60), member("Low", 40, gtin13="4006381333931"), member("Mid", 40)]
LOW = Variant(
    "Oak / Low", "Color: Oak; Size: Low", "Low", "Oak", "", "S-Low", "4006381333931", 40, 70, True
)


@pytest.mark.parametrize(
    "layout",
    [
        lambda members: GROUP | {"hasVariant": [*members, {"url": "/product/ash-stool"}]},
        lambda members: [GROUP, *(m | {"isVariantOf": {"@id": "#group"}} for m in members)],
        lambda members: [*(m | {"inProductGroupWithID": "G7"} for m in members), GROUP],
        lambda members: [
            GROUP | {"hasVariant": [{"@id": f"{URL}#{m['sku']}"} for m in members]},
            *(m | {"@id": f"#{m['sku']}"} for m in members),
        ],
    ],
)
def test_a_group_gives_the_same_product_in_any_layout_and_order(layout):
    (found,) = {read(f"{ld(layout(list(order)))}<h1>Oak Stool") for order in permutations(MEMBERS)}
    assert (found.id, found.title, found.price, found.list_price) == ("G7", "Oak Stool", 40, 70)
    assert [variant.size for variant in found.variants] == ["Low", "Mid", "Tall"]
    assert found.variants[0] == LOW


@pytest.mark.parametrize(
    ("small", "large", "ids"),
    [
        ({"name": "Oak Stool - Low / Red"}, {"name": "Tall / Red"}, ["Low / Red", "Tall / Red"]),
        ({"sku": "A"}, {"sku": "B"}, ["A", "B"]),
        ({"url": "?variant=7"}, {"url": "?variant=5"}, ["7", "5"]),
        ({"url": "?attribute_pa_size=s"}, {"url": "?attribute_pa_size=l"}, ["s", "l"]),
        ({"itemOffered": {"color": "Red"}}, {"itemOffered": {"color": "Tan"}}, ["Red", "Tan"]),
        ({"name": "Red", "sku": "A"}, {"name": "Red", "sku": "B"}, ["Red / A", "Red / B"]),
        ({}, {}, []),
        ({"sku": "A", "seller": {"name": "One"}}, {"sku": "B", "seller": {"name": "Two"}}, []),
    ],
)
def test_offers_are_variants_if_they_differ_in_more_than_price_and_seller(small, large, ids):
    found = read(ld(STOOL | {"offers": [large | {"price": 9}, small | {"price": 5}]}))
    assert ([variant.id for variant in found.variants], found.price) == (ids, 5)


@pytest.mark.parametrize(
    ("other", "list_price"),
    [
        ({"price": 28, "validForMemberTier": {"@id": "#gold"}}, None),
        ({"price": 60, "priceType": "https://schema.org/SRP"}, 60),
        ({"price": 60, "priceType": "ListPrice"}, 60),
        ({"price": 60, "priceType": "RegularPrice"}, 60),
        ({"price": 4, "priceComponentType": "https://schema.org/Installment"}, None),
        ({"price": 4, "@type": "DeliveryChargeSpecification"}, None),
        ({"price": 8, "referenceQuantity": {"value": 1, "unitCode": "KGM"}}, None),
        ({"price": 33, "valueAddedTaxIncluded": False}, None),
        ({"price": 35, "eligibleQuantity": {"minValue": 10}}, None),
    ],
)
def test_the_price_is_the_one_that_is_open_to_everybody(other, list_price):
    for parts in permutations([other, {"price": 40}]):
        found = read(ld(STOOL | {"offers": {"priceSpecification": parts}}))
        assert (found.price, found.list_price) == (40, list_price)


def test_a_used_offer_counts_only_if_there_is_no_new_one():
    used = {"price": 20, "itemCondition": "https://schema.org/UsedCondition"}
    assert read(ld(STOOL | {"offers": [used, {"price": 40}]})).price == 40
    assert read(ld(STOOL | {"offers": used})).price == 20


def test_references_are_followed_to_any_depth_and_in_circles():
    graph = [
        STOOL | {"@id": "#stool", "offers": {"@id": "#offer"}},
        {
            "@id": "#offer",
            "priceSpecification": {"@id": "#price"},
            "itemOffered": {"@id": "#stool"},
        },
        {"@id": "#price", "price": 40},
    ]
    assert read(ld({"@graph": graph})).price == 40


@pytest.mark.parametrize(("written", "rating"), [("4 / 10", 2), ("80%", 4), ("4,5 von 5", 4.5)])
def test_a_rating_may_bring_its_own_scale(written, rating):
    assert read(ld(STOOL | {"aggregateRating": {"ratingValue": written}})).rating == rating


def saved_product(folder, items):
    for n, item in enumerate(items):
        (folder / f"{n}.html").write_text(f'<link rel="canonical" href="{URL}">{ld(item)}')
    (found,) = read_saved_pages([folder]).products.values()
    return found


@pytest.mark.parametrize("members", list(permutations(MEMBERS)))
@pytest.mark.parametrize("more", [{}, {"isVariantOf": GROUP}])
def test_a_saved_page_for_each_variant(tmp_path, members, more):
    found = saved_product(tmp_path, [m | more for m in (*members, members[0])])
    low = LOW if more else replace(LOW, options="Colour: Oak; Size: Low")
    assert (found.variants[0], len(found.variants), found.price) == (low, 3, 40)
    assert found.id == ("G7" if more else "S-Low")


def test_saved_pages_whose_titles_differ_in_quantity_are_one_product(tmp_path):
    items = [
        {"@type": "Product", "name": f"Shampoo {size}", "offers": {"price": price}}
        for size, price in [("1 l", 12), ("250 ml", 4)]
    ]
    found = saved_product(tmp_path, items)
    assert [(v.id, v.price) for v in found.variants] == [("250 ml", 4), ("1 l", 12)]
    assert (found.url, found.price) == (URL, 4)


def test_one_page_saved_twice_has_no_variants(tmp_path):
    once = saved_product(tmp_path, [STOOL])
    assert saved_product(tmp_path, [STOOL, STOOL]) == once
    assert not once.variants


def test_macys_colours_have_their_own_prices():
    def priced(*amounts):
        return {
            "pricing": {"price": {"tieredPrice": [{"values": [{"value": a}]} for a in amounts]}}
        }

    def upc(number, colour, available):
        traits = {"colors": {"selectedColor": colour}, "sizes": {"selectedSize": 0}}
        stock = {"available": available}
        return {"identifier": {"upcNumber": number}, "traits": traits, "availability": stock}

    colours = {"1": {"id": 1, "name": "Ink"}, "2": {"id": 2, "name": "Sand"} | priced(80, 50)}
    product = priced(80) | {
        "detail": {"name": "Jeans"},
        "traits": {
            "colors": {"colorMap": colours},
            "sizes": {"sizeMap": [{"id": 0, "name": "32"}]},
        },
        "relationships": {"upcs": {"7": upc("036000291452", 1, True), "8": upc("", 2, False)}},
    }
    states = [
        {"pageData": {"product": {"product": product}}},
        {"_PDP_BOOTSTRAP_DATA": json.dumps({"product": product})},
    ]
    pages = [
        f"{ld(STOOL)}<script>window.__INITIAL_STATE__ = {json.dumps(s)};</script>" for s in states
    ]
    products = [macys.parse_product(parse_html(page), MACYS_URL) for page in pages]
    for found in [*products, macys.parse_product_json({"product": [product]}, MACYS_URL)]:
        assert [(v.id, v.gtin, v.price, v.list_price, v.available) for v in found.variants] == [
            ("Sand / 32", "", 50, 80, False),
            ("Ink / 32", "036000291452", 80, None, True),
        ]
        assert (found.price, found.list_price, found.available) == (50, 80, True)
