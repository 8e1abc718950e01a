"""Made-up files, imported one after another, show no change that the shop did not make."""

from pathlib import Path

import pytest

import shelfbridge
from tests.support.catalogues import cells_of

SHOPIFY = """\
Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty
wash,Wash,Size,250 ml,10,5
wash,,,1 l,30,5
soap,Soap,Title,Default Title,3,5
"""
SIZES = "id,title,size,price\nwash,Wash,250 ml,10 USD\nwash,Wash,1 l,30 USD\n"


def changes_after(*texts, replace=False):
    for day, text in enumerate(texts, start=1):
        Path("shop.csv").write_text(text, encoding="utf-8")
        shelfbridge.import_catalogues("shop.csv", shop="s", at=f"2025-03-{day:02}", replace=replace)
    return shelfbridge.changes("s")[["id", "variant_id", "change"]].to_numpy().tolist()


def test_a_price_of_zero_is_no_cut():
    assert not changes_after(SHOPIFY, SHOPIFY.replace("30", "0"), SHOPIFY)


def test_publishing_again_is_no_restock():
    draft, active = (f"id,title,status\nsoap,Soap,{status}\n" for status in ("draft", "active"))
    changes = changes_after(SHOPIFY, draft, active, SHOPIFY)
    assert changes == [["soap", "", "dropped"], ["soap", "", "new"]]


def test_an_export_of_descriptions_keeps_the_variants():
    descriptions = "Handle,Title,Body (HTML)\nwash,Wash,Mild\n"
    changes = changes_after(SHOPIFY, descriptions, SHOPIFY.replace("30", "33"))
    assert changes == [["wash", "1 l", "repriced"]]


def prices():
    return cells_of(shelfbridge.export("s", variants=True), "variant_id price")


@pytest.mark.parametrize("replace", [False, True])
def test_a_row_for_one_size_is_that_variants(replace):
    litre = "id,title,size,price\nwash,Wash,1 l,33 USD\n"
    dropped = [["wash", "250 ml", "dropped"]] * replace
    assert changes_after(SIZES, litre, replace=replace) == [["wash", "1 l", "repriced"], *dropped]
    assert prices() == [["1 l", 33], *[["250 ml", 10]] * (not replace)]


def test_a_respelled_size_is_not_kept_twice():
    changes_after(SIZES, SIZES.replace("250 ml,10", "250ML,12"))
    assert prices() == [["1 l", 30], ["250ML", 12]]


def test_a_size_that_is_left_out_does_not_take_the_new_currency():
    assert not changes_after(SIZES + "wash,Wash,5 l,90 USD\n", SIZES.replace("USD", "EUR"))
    assert prices() == [["1 l", 30], ["250 ml", 10], ["5 l", None]]


def test_a_partial_file_does_not_make_a_product_simple():
    assert not changes_after(SHOPIFY, "Handle,Title,Variant Price\nwash,Wash,10\n")
    assert prices() == [["", 3], ["1 l", 30], ["250 ml", 10]]


def test_a_simple_product_gains_and_loses_a_size():
    others = "Handle,Title,Option1 Value,Variant SKU,Variant Price\ncap,Cap,S,,5\ncap,,M,,5\n"
    simple = others + "soap,Soap,Default Title,s1,3\n"
    sized = others + "soap,Soap,Big,s1,4\nsoap,,Mini,s2,1\n"
    assert changes_after(simple, sized, simple, replace=True) == [
        ["soap", "Big", "repriced"],
        ["soap", "Mini", "new"],
        ["soap", "Big", "repriced"],
        ["soap", "Mini", "dropped"],
    ]


def test_a_second_size_is_new_if_the_first_was_named():
    assert changes_after(SIZES.rpartition("wash,")[0], SIZES) == [["wash", "1 l", "new"]]


def test_a_source_that_gave_one_sku_for_all_sizes_launches_none():
    sized = "id,title,sku,size,price\nwash,Wash,w1,S,10\nwash,Wash,w2,L,30\n"
    assert not changes_after("id,title,sku,price\nwash,Wash,w1,10\n", sized)
