"""`link` for a shop's own pages: with itself, and as the file that its platform imports."""

import shutil

import pandas as pd
import pytest

from shelfbridge import InputError, link
from tests.shelfbridge.test_loading_links import PLATFORMS, loaded, on_both, shopify_export
from tests.support.commands import succeeds


@pytest.mark.parametrize("method", ["bridge", "content", "random"])
def test_each_page_is_filled_with_other_products_that_are_on_sale(method):
    links = link(shopify_export(), shutil.copy("shop.csv", "copy.csv"), method=method, top=3)
    assert links.groupby("left_id").size().tolist() == [3] * 9
    assert not (links["left_id"] == links["right_id"]).any()
    assert not {"draft", "gone"} & set(links["right_id"])


def test_sold_out_products_are_offered_on_request():
    offered = set(link(shopify_export(), "shop.csv", top=2, sold_out=True)["right_id"])
    assert "gone" in offered
    assert "draft" not in offered


def test_chosen_links_join_two_products():
    links = link(shopify_export(), "shop.csv")
    assert set(links["relation"]) == {"related"}
    assert not (links["left_id"] == links["right_id"]).any()


@on_both
def test_the_file_loads_look_alikes(platform):
    export = PLATFORMS[platform][0]()
    succeeds("link", export, export, "--format", platform, "--top", 2, "--out", "links.csv")
    add_ons, look_alikes = loaded(platform, export)
    assert not add_ons
    assert sorted(look_alikes["ridge"]) == ["dome", "tunnel"]
    assert look_alikes["steel"][0] == "alloy"
    assert [len(row) for row in look_alikes.values()] == [2] * 9
    assert not {"draft", "gone"} & {target for row in look_alikes.values() for target in row}


def test_a_suppliers_copy_of_a_product_gives_way_to_the_next_best():
    titles = ["ridge Tents", "dome Tents", "tunnel Tents", "gas Stoves", "unstocked Tents"]
    supplier = pd.DataFrame({"id": list("abcde"), "title": titles})
    link(shopify_export(), supplier, format="shopify", top=2, out="links.csv")
    assert sorted(loaded("shopify", "shop.csv")[1]["ridge"]) == ["dome", "tunnel"]


@pytest.mark.parametrize(
    ("products", "cause"),
    [
        ({"id": ["1"], "title": ["Tent"]}, "no product of our shop with another"),
        ({"id": ["1", "2"], "title": ["Tent", "Big tent"], "available": False}, "--sold-out"),
    ],
)
def test_a_shop_with_nothing_to_offer_is_told_so(products, cause):
    shop = pd.DataFrame(products)
    with pytest.raises(InputError, match=cause):
        link(shop, shop, top=1)
