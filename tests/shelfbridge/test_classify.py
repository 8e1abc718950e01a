import pandas as pd
import pytest

import shelfbridge
from tests.support.catalogues import cells_of

OURS = pd.DataFrame(
    {
        "id": ["1", "2", "3"],
        "title": ["Wrap Dress in Navy", "Shift Dress", "Wool Scarf"],
        "categories": ["Women > Dresses", "Women > Dresses", "Scarves"],
    }
)
THEIRS = pd.DataFrame(
    {
        "id": ["1", "8", "9"],
        "title": ["Red Fox Girls Green Maxi Dress", "Men's Leather Belt, X-Large", "Canvas Tote"],
        "brand": ["Red Fox", "", ""],
    }
)


def corrected(*rows):
    return list(shelfbridge.classify(OURS, THEIRS, types=pd.DataFrame(rows))["type"])


def test_types_and_attributes_from_categories_and_titles():
    table = shelfbridge.classify(OURS, THEIRS)
    assert cells_of(table, "type is_new typed_by gender colour_family size") == [
        ["Dresses", False, "category", "Women", "Blue", ""],
        ["Dresses", False, "category", "Women", "", ""],
        ["Scarves", False, "category", "", "", ""],
        ["Dresses", False, "text", "Girls", "Green", ""],
        ["Belts", True, "text", "Men", "", "XL"],
        ["Totes", True, "text", "", "", ""],
    ]


def test_columns_and_variants_come_before_text():
    shop = pd.DataFrame(
        {
            "Handle": "tee",
            "Title": ["Men's Red Tee", "", ""],
            "Google Shopping / Gender": ["female", "", ""],
            "Option1 Name": ["Color", "", ""],
            "Option1 Value": ["Charcoal", "Navy", "Navy"],
            "Option2 Name": ["Size", "", ""],
            "Option2 Value": ["Large", "Large", "Small"],
            "Variant Price": "10",
        }
    )
    table = shelfbridge.classify(shop)
    assert cells_of(table, "gender colour_family size") == [["Women", "Grey, Blue", "L, S"]]


def test_a_product_a_category_and_a_found_type_can_be_corrected():
    assert corrected(
        {"category": "dresses", "type": "Frocks"},
        {"shop": "our shop", "id": "3", "type": "Wraps"},
        {"category": "Belts", "type": "Leather goods"},
        {"id": "9", "type": "Leather goods"},
    ) == ["Frocks", "Frocks", "Wraps", "Frocks", "Leather goods", "Leather goods"]


def test_a_rivals_category_follows_ours_of_the_same_name_when_that_is_corrected():
    types = pd.DataFrame([{"shop": "our shop", "category": "Scarves", "type": "Wraps"}])
    table = shelfbridge.classify(OURS, OURS, types=types)
    assert list(table["type"]) == ["Dresses", "Dresses", "Wraps"] * 2


def test_an_edited_table_is_a_corrections_file():
    table = shelfbridge.classify(OURS, THEIRS)
    table.loc[5, "type"] = "Bags"
    table.to_csv("types.csv", index=False)
    assert shelfbridge.classify(OURS, THEIRS, types="types.csv")["type"].equals(table["type"])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "1", "type": "Gowns"}, "several shops have a product '1'"),
        ({"id": "77", "type": "Gowns"}, "no row of the types"),
        ({"shop": "other", "id": "9", "type": "Bags"}, "our shop, the rival"),
        ({"type": "Gowns"}, "needs the `id` or the `category`"),
        ({"id": "9"}, "no 'type' column"),
    ],
)
def test_a_mistake_in_the_corrections_is_named(row, message):
    with pytest.raises(shelfbridge.InputError, match=message):
        corrected(row)
