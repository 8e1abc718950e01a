import tracemalloc
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings

import shelfbridge
from recsys.assortment.gaps import _typicality
from recsys.assortment.ranges import Range
from recsys.methods.bridge import Bridge
from shelfbridge.api.shops import Shops
from tests.support.catalogues import awkward_catalogues, catalogue, random_catalogue
from tests.support.commands import error_of, succeeds
from tests.support.demo_shops import OURS, THEIRS, THEY_LACK, WE_LACK

UNLINKED = {"related": "", "related_kinds": ""}


@pytest.fixture(autouse=True)
def no_fine_tuning(monkeypatch):
    """It takes most of the time, and only how well products are linked depends on it."""
    monkeypatch.setattr("shelfbridge.api.shops.Bridge", partial(Bridge, cuts=0))


def every_view(ours, theirs):
    """By name. The shops are compared once."""
    compared = Shops([ours, theirs]).linked_comparisons(None)
    with patch.object(Shops, "linked_comparisons", return_value=compared):
        names = ("products", "brands", "clusters", "only-ours", "overlap", "prices")
        return {name: shelfbridge.gaps(ours, theirs, view=name) for name in names}


def verdict(left_id, right_id, verdict, **columns):
    return pd.DataFrame([{"left_id": left_id, "right_id": right_id, "verdict": verdict, **columns}])


@pytest.mark.parametrize("change", [{}, UNLINKED], ids=["with their links", "without"])
def test_the_kinds_that_we_lack_come_first_and_what_we_carry_never(change, monkeypatch):
    monkeypatch.setattr("shelfbridge.api.shops.Bridge", Bridge)
    gaps = shelfbridge.gaps(OURS, THEIRS.assign(**change))
    assert gaps["title"].head(20).str.endswith(WE_LACK).mean() >= 0.8
    assert not gaps["id"].isin(OURS["id"]).any()
    assert gaps["score"].is_monotonic_decreasing
    assert "reviews" in gaps["reason"][0]
    assert set(gaps["nearest_ids"][0]) <= set(OURS["id"])


def test_a_twin_that_is_worded_otherwise_is_no_gap():
    twins = [
        {"id": "ours", "title": "Zephyr Quilted Puffer Coat With Hood In Moss - QPCMOSS"},
        {"id": "theirs", "title": "ZEPHYR quilted hooded puffer coat, dark olive - 88412"},
    ]
    ours, theirs = (
        pd.concat([shop, pd.DataFrame([twin])])
        for shop, twin in zip((OURS, THEIRS), twins, strict=True)
    )
    assert "theirs" in set(shelfbridge.gaps(OURS, theirs)["id"])
    assert "theirs" not in set(shelfbridge.gaps(ours, theirs)["id"])


def test_the_other_views():
    view = every_view(OURS, THEIRS).get
    assert view("only-ours")["title"].head(10).str.endswith(THEY_LACK).all()
    assert set(view("clusters")["cluster"][:3]) == {"Coats", "Jackets", "Dresses"}
    assert set(view("brands")["brand"]) <= set(THEIRS["brand"])
    prices = view("prices")
    assert (prices["our_id"] == prices["id"]).mean() > 0.97
    assert len(prices) > 0.95 * THEIRS["id"].isin(OURS["id"]).sum()
    first = prices.iloc[0]
    assert first["difference"] == pytest.approx(first["our_price"] - first["price"])


def test_a_range_that_has_nothing_to_do_with_ours_is_named_once_and_otherwise_comes_last():
    unrelated = random_catalogue(150, seed=1).to_frame()
    first = shelfbridge.gaps(OURS, pd.concat([THEIRS, unrelated]), top=20)
    assert first["id"].isin(unrelated["id"]).sum() <= 1


def test_demand_decides_between_equals_and_shades_are_one_idea():
    additions = pd.DataFrame(
        [
            ("quiet", "Quilted Puffer Coat", "Yarrow", 1),
            ("wanted", "Shearling Aviator Coat", "Zephyr", 900),
            ("shade", "Shearling Aviator Coat, Sand", "Zephyr", 5),
        ],
        columns=["id", "title", "brand", "review_count"],
    ).assign(description="A soft lined coat.")
    theirs = pd.concat([THEIRS, additions]).assign(**UNLINKED)
    gaps = shelfbridge.gaps(OURS, theirs).set_index("id")
    assert gaps.loc["wanted", "variant_ids"] == ["shade"]
    assert gaps.loc["wanted", "score"] > gaps["score"].get("quiet", 0)


def test_many_shades_are_one_idea_and_a_brands_other_products_are_not():
    titles = [f"Zephyr Shearling Aviator Coat, shade {n}" for n in range(10, 70)] + [
        "Zephyr Silk Top"
    ]
    additions = pd.DataFrame(
        {"id": titles, "title": titles, "brand": "Zephyr", "categories": "Women > Coats"}
    )
    gaps = shelfbridge.gaps(OURS, pd.concat([THEIRS, additions])).query("brand == 'Zephyr'")
    assert sorted(map(len, gaps["variant_ids"])) == [0, 59]


def test_what_is_unpublished_is_neither_stocked_nor_offered():
    titles = ["Oak Dining Table", "Oak Dining Chair", "Walnut Bookshelf", "Pine Wardrobe"]
    shop = pd.DataFrame({"id": titles, "title": titles, "categories": "Furniture", "price": 100})
    archived = shop.assign(published=[True, True, True, False])
    assert list(shelfbridge.gaps(archived, shop)["id"]) == ["Pine Wardrobe"]
    assert "Pine Wardrobe" not in set(shelfbridge.gaps(archived, shop, view="prices")["id"])
    assert shelfbridge.gaps(shop[:3], archived).empty


def test_selling_out_at_full_price_is_demand_and_no_sign_is_unknown():
    titles = ["Wool Scarf", "Silk Twilly Scarf", "Cashmere Wrap Scarf", "Linen Summer Scarf"]
    shop = pd.DataFrame({"id": list("abcd"), "title": titles, "categories": "Scarves"})
    shop = shop.assign(price=50, available=True)
    shelfbridge.import_catalogues(shop, shop="rival", at="2026-03-01")
    later = shop.assign(available=[True, True, False, True], price=[50, 30, 50, 50])
    shelfbridge.import_catalogues(later, shop="rival", at="2026-03-08")
    gaps = shelfbridge.gaps(shop[:1], "rival").set_index("id")
    assert list(gaps.index) == ["c", "d", "b"]
    assert gaps.loc["c", "reason"].endswith("Strong demand: sold out at full price.")
    assert gaps.loc["b", "reason"].endswith("Low demand: still in stock at 40% off.")
    assert gaps["demand"].isna().tolist() == [False, True, False]
    assert not gaps.loc["c", "available"]


def test_a_category_narrows_the_rows_but_not_what_we_carry():
    ours = OURS.assign(
        categories=[["Women > Dresses" if n % 2 else "Sale"] for n in range(len(OURS))]
    )
    gaps = shelfbridge.gaps(
        ours, THEIRS, THEIRS.head(9).assign(categories=""), categories=["Dresses"]
    )
    assert gaps.query("rival == 'the rival 1'")["title"].str.endswith("Dress").all()
    assert not gaps["id"].isin(OURS["id"]).any()


def test_text_without_spaces_gives_the_missing_kind():
    def shop(kinds):
        titles = [
            f"{a}{b}{kind}"
            for kind in kinds
            for a in ("百草", "清雅", "玉兰")
            for b in ("美白", "保湿", "修护")
        ]
        return pd.DataFrame({"id": titles, "title": titles})

    gaps = shelfbridge.gaps(shop(["精华液", "洗面奶"]), shop(["精华液", "洗面奶", "防晒霜"]))
    assert len(gaps)
    assert gaps["title"].str.endswith("防晒霜").all()


def test_prices_are_compared_only_in_one_currency():
    ours, theirs = OURS.head(60), THEIRS.head(60)
    assert shelfbridge.gaps(ours, theirs.assign(currency="EUR"), view="prices").empty
    assert shelfbridge.gaps(ours.assign(currency=""), theirs, view="prices").empty
    assert len(shelfbridge.gaps(ours.assign(currency=""), theirs, view="prices", currency="usd"))


def test_a_product_that_two_rivals_sell_stands_once():
    for name, shop in {"ours": OURS, "first": THEIRS, "second": THEIRS[::2]}.items():
        shelfbridge.export(shop, out=f"{name}.csv")
    succeeds("gaps", "ours.csv", "first.csv", "second.csv", "--out", "gaps.parquet")
    gaps = pd.read_parquet("gaps.parquet")
    assert gaps["id"].is_unique
    assert set(gaps["rival"]) == {"first.csv", "second.csv"}
    shared = gaps[gaps["also_at"].map(len) > 0].iloc[0]
    assert shared.name < 10
    assert list(shared["also_at_prices"]) == [f"${shared['price']:.2f}"]


def test_feedback_opens_and_closes_gaps():
    ours, theirs = OURS.head(200), THEIRS.head(200)
    best = shelfbridge.gaps(ours, theirs)["id"][0]
    accepted = verdict(ours["id"][0], best, "Accepted", relation="same")
    assert best not in set(shelfbridge.gaps(ours, theirs, feedback=accepted)["id"])
    twin = shelfbridge.gaps(ours, theirs, view="overlap")["id"][0]
    overlap = shelfbridge.gaps(ours, theirs, view="overlap", feedback=verdict(twin, twin, "reject"))
    assert twin not in set(overlap["id"])


@pytest.mark.parametrize("method", ["bridge", "content"])
def test_link_honours_feedback_and_still_gives_its_top(method):
    def links(**options):
        found = shelfbridge.link(OURS.head(50), THEIRS.head(50), method=method, top=2, **options)
        return list(found["right_id"][found["left_id"] == OURS["id"][0]])

    first, second = links()
    after = links(feedback=verdict(OURS["id"][0], first, "reject"))
    assert (len(after), first in after, after[0]) == (2, False, second)
    outsider = next(i for i in THEIRS["id"] if i not in (first, second))
    assert links(feedback=verdict(OURS["id"][0], outsider, "accept")) == [outsider, first]


def test_bad_input_names_its_cause():
    shelfbridge.export(OURS.head(5), out="a.csv")
    Path("feedback.csv").write_text("left_id;right_id;Verdict\n1;2;maybe\n")
    assert "line 2: verdict 'maybe' must be accept or reject" in error_of(
        "gaps", "a.csv", "a.csv", "--feedback", "feedback.csv"
    )
    for call, options, cause in [
        (shelfbridge.gaps, {"view": "all"}, "is not a view"),
        (shelfbridge.gaps, {"feedback": verdict("x", "y", "reject")}, "no row of the feedback"),
        (shelfbridge.report, {"out": "a.csv"}, "ends in .html"),
    ]:
        with pytest.raises(shelfbridge.InputError, match=cause):
            call("a.csv", "a.csv", **options)


@settings(max_examples=5)
@given(ours=awkward_catalogues(), theirs=awkward_catalogues())
def test_every_view_has_scores_in_range_however_awkward_the_shops(ours, theirs):
    assume(ours.text.str.strip().any() and theirs.text.str.strip().any())
    for view, table in every_view(ours.to_frame(), theirs.to_frame()).items():
        # A group's score is the sum of its gaps' scores, each of which is at most one.
        most = table["gaps"] if view in ("brands", "clusters") else 1
        assert table["score"].between(0, most).all()
    assert any("no prices" in caveat for caveat in table.attrs["caveats"])


def test_typicality_takes_memory_in_proportion_to_a_shop_of_one_type():
    def peak(size):
        titles = [f"model{number} lamp" for number in range(size)]
        shop = catalogue(*({"id": title, "title": title} for title in titles))
        owner = Range(shop, pd.DataFrame({"type": ["Lamps"] * size}), np.ones(size, bool))
        tracemalloc.start()
        _typicality(owner)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak_bytes

    assert peak(4000) < 6 * peak(1000)
