import logging

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import shelfbridge
from recsys.assortment.openings import score_openings
from tests.support.catalogues import awkward_catalogues
from tests.support.commands import error_of, succeeds
from tests.support.demo_shops import OURS, THEIRS

SYLLABLES = [consonant + vowel for consonant in "bdfklmnrstvz" for vowel in "aeiou"]


def products(brand, noun, category, count, **columns):
    """Made up, and named so that no two brands share a product."""
    rng = np.random.default_rng(list(f"{brand}{noun}".encode()))
    names = ["".join(parts).title() for parts in rng.choice(SYLLABLES, (count, 4))]
    titles = [f"{name} {noun}" for name in names]
    return pd.DataFrame(
        {"id": names, "title": titles, "brand": brand, "categories": category, **columns}
    )


def basics(brand, count=30, **columns):
    kinds = {"Coat": "Coats", "Shirt": "Shirts", "Skirt": "Skirts"}
    return pd.concat(products(brand, *kind, count, **columns) for kind in kinds.items())


def openings(table, *columns):
    return table.loc[table["score"] > 0, list(columns or ["type"])].to_numpy().tolist()


@pytest.mark.parametrize("categories", [True, False], ids=["with their categories", "without"])
def test_the_types_that_we_lack_head_mix_and_gaps(categories):
    ours = basics("Alder")
    theirs = pd.concat(
        [
            basics("Corvo"),
            products("Corvo", "Dress", "women's dresses", 40),
            products("Corvo", "Bag", "Bags", 8),
        ]
    )
    theirs = theirs if categories else theirs.drop(columns="categories")
    mix = shelfbridge.mix(ours, theirs)
    assert openings(mix, "type", "ours", "theirs") == [["Dresses", 0, 40], ["Bags", 0, 8]]
    assert mix["reason"][0] == "Dresses: they sell 40, we sell none."
    gaps = shelfbridge.gaps(ours, theirs)
    assert list(gaps["type"][:2]) == ["Dresses", "Bags"]
    assert gaps["reason"][0] == mix["reason"][0]
    assert gaps["demand"].isna().all()


@pytest.mark.parametrize(
    ("ours", "theirs", "our_size", "their_size", "is_opening"),
    [
        (0, 5, 500, 500, True),
        (1, 9, 500, 500, True),
        (20, 80, 500, 500, True),
        (0, 2, 500, 500, False),
        (45, 60, 500, 500, False),
        (10, 100, 500, 5000, False),  # the same share of a smaller shop
        (50, 50, 5000, 100, False),  # as many, in a larger shop
        (0, 300, 5, 1000, False),  # five products say little about a range
    ],
)
def test_an_opening_allows_for_size_and_chance(ours, theirs, our_size, their_size, is_opening):
    scores = score_openings(
        pd.Series([ours]), pd.Series([theirs]), np.array([our_size]), their_size
    )
    assert (scores["score"][0] > 0) == is_opening


def test_two_halves_of_one_range_rarely_show_an_opening():
    rng, sizes = np.random.default_rng(0), np.arange(10, 310, 10)
    claims = []
    for ours in rng.binomial(sizes, 0.5, (100, len(sizes))):
        theirs, our_size = sizes - ours, np.full(len(sizes), ours.sum())
        scores = score_openings(pd.Series(ours), pd.Series(theirs), our_size, theirs.sum())
        claims.append(scores["score"].any())
    assert np.mean(claims) < 0.1


def test_what_we_carry_under_another_type_is_no_opening():
    capes = products("Alder", "Cape", "Coats", 20)
    ours = pd.concat([basics("Alder"), capes])
    types = pd.DataFrame({"shop": "the rival", "id": capes["id"], "type": "Capes"})
    mix = shelfbridge.mix(ours, ours, types=types).set_index("type")
    assert not mix["score"].any()
    assert mix.loc["Capes", ["ours", "theirs", "shared"]].tolist() == [0, 20, 20]
    assert "we list 20 of theirs under other types" in mix.loc["Capes", "reason"]


def test_a_type_that_we_sell_by_another_name_is_no_opening():
    capes = products("Alder", "Cape", "Coats", 60)
    ours, theirs = (pd.concat([basics("Alder"), part]) for part in (capes[:40], capes[20:]))
    types = pd.DataFrame({"shop": "the rival", "id": capes["id"][20:], "type": "Capes"})
    assert not openings(shelfbridge.mix(ours, theirs, types=types))


def test_a_word_of_the_titles_can_be_an_opening_within_a_type():
    theirs = pd.concat([basics("Corvo"), products("Corvo", "Duffle Coat", "Coats", 12)])
    gaps = shelfbridge.gaps(basics("Alder"), theirs.assign(title="Solid " + theirs["title"]))
    assert gaps["reason"][0] == 'Titles with "duffle": they sell 12, we sell none.'
    assert not gaps["reason"].str.contains("solid").any()


def test_gaps_for_buyers_whom_we_do_not_serve_come_last():
    ours = basics("Alder", gender="Women")
    hats = products("Corvo", "Hat", "Hats", 12, gender=["Boys", "Women"] * 6)
    gaps = shelfbridge.gaps(ours, pd.concat([ours, hats])).merge(hats, on="id")
    assert list(gaps["gender"]) == ["Women"] * 6 + ["Boys"] * 6


def test_the_figures_of_a_type():
    ours = products("Alder", "Coat", "Coats", 5, price=[110, 220, 330, 0, 999], currency="USD")
    ours = ours.assign(published=[True] * 4 + [False])
    theirs = ours.assign(
        price=[100, 200, 300, 400, 500],
        list_price=[150, 200, None, None, None],
        available=[True, False, False, True, None],
        published=True,
    )
    row = shelfbridge.mix(ours, theirs).iloc[0]
    assert row[["ours", "theirs", "shared"]].tolist() == [4, 5, 4]
    assert row[["our_entry_price", "our_median_price", "our_top_price"]].tolist() == [110, 220, 330]
    assert row[["their_marked_down", "their_sold_out", "price_index"]].tolist() == [0.2, 0.5, 1.1]
    assert row[["our_marked_down", "our_sold_out"]].isna().all()


def test_a_price_band_ends_where_our_prices_do():
    ours = products("Alder", "Dress", "Dresses", 40, price=np.linspace(410, 900, 40))
    theirs = products("Corvo", "Dress", "Dresses", 70, price=np.r_[100:380:8, 400:890:14])
    mix = shelfbridge.mix(ours, theirs, by="price", currency="USD")
    assert mix["reason"][0] == "Dresses under $400: they sell 35, we sell none."
    assert (len(openings(mix)), mix["ours"].sum(), mix["theirs"].sum()) == (1, 40, 70)

    in_euros = theirs.assign(price=theirs["price"] / 2, currency="EUR")
    with pytest.raises(shelfbridge.InputError, match="--rate"):
        shelfbridge.mix(ours, in_euros, by="price", currency="USD")
    converted = shelfbridge.mix(ours, in_euros, by="price", currency="USD", rates={"EUR": 2})
    assert list(converted["reason"]) == list(mix["reason"])


def shopify_export(brand, sizes, sold_out=""):
    variants = pd.DataFrame({"Option1 Name": "Size", "Option1 Value": sizes})
    rows = products(brand, "Coat", "Coats", 20).merge(variants, how="cross")
    return rows.rename(
        columns={"id": "Handle", "title": "Title", "brand": "Vendor", "categories": "Type"}
    ).assign(
        **{
            "Variant Price": 100,
            "Variant Inventory Tracker": "shopify",
            "Variant Inventory Qty": (rows["Option1 Value"] != sold_out) * 3,
        }
    )


def test_a_product_counts_in_each_of_its_sizes():
    ours = shopify_export("Alder", ["Small", "Medium"])
    theirs = shopify_export("Corvo", ["S", "M", "XL"], sold_out="XL")
    mix = shelfbridge.mix(ours, theirs, by="size")
    assert openings(mix, "size", "ours", "theirs", "their_sold_out") == [["XL", 0, 20, 1]]
    assert len(mix) == 3


@pytest.mark.parametrize("sizes", [["38", "40"], [""]], ids=["another scale", "none"])
def test_sizes_that_cannot_be_compared_make_no_opening(sizes):
    mix = shelfbridge.mix(
        shopify_export("Alder", sizes), shopify_export("Corvo", ["S", "M"]), by="size"
    )
    assert not openings(mix)


def test_colours_are_compared_as_families_and_brands_in_one_spelling():
    ours = products("ALDER", "Coat", "Coats", 30, colour="Navy")
    theirs = pd.concat(
        [
            products("Alder", "Coat", "Coats", 20, colour="Indigo"),
            products("Corvo", "Coat", "Coats", 20, colour="Scarlet"),
        ]
    )
    assert openings(shelfbridge.mix(ours, theirs, by="colour"), "colour") == [["Red"]]
    assert openings(shelfbridge.mix(ours, theirs, by="brand"), "brand") == [["Corvo"]]
    assert not openings(shelfbridge.mix(ours.drop(columns="colour"), theirs, by="colour"))


def test_a_category_is_found_by_its_words_and_says_what_it_took(caplog):
    caplog.set_level(logging.INFO, "shelfbridge")
    theirs = pd.concat(
        [
            products("Corvo", "Dress", "women's dresses", 12),
            products("Corvo", "Shoe", "Men > Dress shoes", 9),
        ]
    )
    for name, count in {"Dresses": 12, "women": 12, "men": 9, "Men>Shoes": 9}.items():
        mix = shelfbridge.mix(basics("Alder"), theirs, categories=[name])
        assert mix[["ours", "theirs"]].to_numpy().tolist() == [[0, count]]
    assert "took 12 of its products" in caplog.text
    assert '"women\'s dresses"' in caplog.text


def test_each_rival_has_its_rows_and_each_file_its_encoding():
    basics("Alder").to_csv("ours.csv", index=False)
    basics("Alder").to_csv("twin.csv", index=False)
    theirs = pd.concat([basics("Corvo"), products("Hermès", "Bag", "Bags", 9)])
    theirs.to_csv("rival.csv", index=False, encoding="windows-1252")
    command = ["mix", "ours.csv", "twin.csv", "rival.csv", "--by", "brand", "--encoding"]
    succeeds(*command, "utf-8,utf-8,windows-1252", "--out", "mix.csv")
    mix = pd.read_csv("mix.csv")
    assert ["Bags", "Hermès", "rival.csv"] in openings(mix, "type", "brand", "rival")
    assert mix.query("rival == 'twin.csv'")["score"].tolist() == [0, 0, 0]
    assert "one for each of the 3 shops" in error_of(*command, "utf-8,utf-8")


@pytest.mark.parametrize(
    ("ours", "caveat"),
    [
        (OURS.assign(price=None), "gives no prices"),
        (OURS.assign(categories=""), "has no categories"),
        (OURS.head(5), "only 5 products"),
        (OURS.assign(currency="EUR"), "--rate"),
    ],
)
def test_it_says_what_it_could_not_tell(ours, caveat, caplog):
    mix = shelfbridge.mix(ours, THEIRS)
    assert mix["theirs"].sum() == len(THEIRS)
    assert any(caveat in said for said in mix.attrs["caveats"])
    assert caveat in caplog.text


def test_bad_input_names_its_cause():
    shop = basics("Alder")
    for rivals, options, cause in [
        ([shop], {"by": "weight"}, "choose from price"),
        ([shop], {"categories": ["Kettles"]}, "none of these shops has a category"),
        ([shop.assign(published=False)], {}, "no published products"),
        ([], {}, "at least one rival"),
    ]:
        with pytest.raises(shelfbridge.InputError, match=cause):
            shelfbridge.mix(shop, *rivals, **options)


@settings(max_examples=7)
@given(
    ours=awkward_catalogues(),
    theirs=awkward_catalogues(),
    by=st.sampled_from([None, "price", "colour", "size", "brand", "gender"]),
)
def test_every_product_is_counted_once_however_awkward_the_shops(ours, theirs, by):
    assume(ours.text.str.strip().any() and theirs.text.str.strip().any())
    mix = shelfbridge.mix(ours.to_frame(), theirs.to_frame(), by=by)
    assert (mix["ours"].sum(), mix["theirs"].sum()) == (len(ours), len(theirs))
    assert mix["score"].between(0, 1).all()
    assert mix["score"].is_monotonic_decreasing
