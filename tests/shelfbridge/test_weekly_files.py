"""Made-up files, imported one after another, show no change that the shop did not make."""

from pathlib import Path

import shelfbridge

SHOPIFY = """\
Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty
wash,Wash,Size,250 ml,10,5
wash,,,1 l,30,5
soap,Soap,Title,Default Title,3,5
"""


def changes_after(*texts):
    for day, text in enumerate(texts, start=1):
        Path("shop.csv").write_text(text, encoding="utf-8")
        shelfbridge.import_catalogues("shop.csv", shop="s", at=f"2025-03-{day:02}")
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
