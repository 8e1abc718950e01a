"""History, through the Python functions, on made-up shops."""

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import shelfbridge
from dataset.catalogue import Catalogue
from dataset.days import today
from dataset.normalize.options import variant_with
from dataset.product import Product, Variant
from shelfbridge import InputError
from shelfbridge.api.sources import trends_of
from shelfbridge.cli import app

EVENT = ["id", "variant_id", "change", "old_price", "new_price"]


def item(name, price=10.0, available=True, **fields):
    return Product(name, name.title(), price=price, available=available, **fields)


def sized(name, sold_out="", **prices):
    sizes = (
        Variant(size, f"Size: {size}", size, price=price, available=size not in sold_out)
        for size, price in prices.items()
    )
    return Product(name, name.title(), variants=tuple(sizes))


def snapshot(day, *products, shop="s", replace=True, db=None):
    """`day` is a day of March 2025, whose 3rd was a Monday."""
    frame = Catalogue.from_products(shop, products).to_frame()
    at = f"2025-03-{day:02}"
    return shelfbridge.import_catalogues(
        frame, shop=shop, at=at, replace=replace, force=True, db=db
    )


def rows(table, columns=EVENT):
    return [tuple(row) for row in table[columns].to_dict("split")["data"]]


def events(**options):
    return rows(shelfbridge.changes("s", **options))


def printed(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def plain_diff(before, after):
    """The events between two states of a shop: product -> size -> (price, in stock)."""
    yield from ((name, "", "new") for name in after.keys() - before)
    yield from ((name, "", "dropped") for name in before.keys() - after)
    for name in before.keys() & after:
        for size in before[name] | after[name]:
            old, new = before[name].get(size), after[name].get(size)
            if not (old and new):
                yield name, size, "new" if new else "dropped"
                continue
            if old[0] != new[0]:
                yield name, size, "repriced"
            if old[1] != new[1]:
                yield name, size, "restocked" if new[1] else "sold_out"


offers = st.tuples(st.sampled_from([5.0, 8.0]), st.booleans())
size_runs = st.fixed_dictionaries({"M": offers}, optional={"S": offers, "L": offers})
shop_states = st.dictionaries(st.sampled_from(["a", "b", "é%'"]), size_runs, min_size=1)


def test_changes_equal_a_plain_diff_of_the_snapshots(location):
    @settings(max_examples=5, phases=[Phase.generate])  # shrinking would take minutes
    @given(st.lists(shop_states, min_size=3, max_size=4))
    def check(states):
        shop = uuid4().hex
        for day, state in enumerate(states, start=1):
            products = [
                sized(name, [s for s in run if not run[s][1]], **{s: run[s][0] for s in run})
                for name, run in state.items()
            ]
            snapshot(day, *products, shop=shop, db=location)
        expected = [
            (f"2025-03-{day:02}", *event)
            for day, pair in enumerate(pairwise(states), start=2)
            for event in plain_diff(*pair)
        ]
        found = rows(shelfbridge.changes(shop, db=location), ["date", *EVENT[:3]])
        assert sorted(found) == sorted(expected)
        latest = Catalogue.from_products(shop, products).to_frame()
        pd.testing.assert_frame_equal(shelfbridge.export(shop, db=location), latest)

    check()


def test_since_leaves_out_its_day_and_until_keeps_its_own():
    for day in (1, 2, 3, 4):
        snapshot(day, item("mug", day))
    assert events(since="2025-03-02", until="2025-03-03") == [("mug", "", "repriced", 2, 3)]
    assert len(events()) == len(events(since=pd.Timestamp("2025-03-01 10:00"))) == 3
    assert events(since="7d") == []


def test_a_size_that_is_not_the_cheapest_shows_in_changes_status_and_report():
    snapshot(1, sized("coat", S=50, M=60, L=70))
    snapshot(2, sized("coat", "S", S=50, M=66, L=84))
    expected = [
        ("coat", "L", "repriced", 70, 84),
        ("coat", "M", "repriced", 60, 66),
        ("coat", "S", "sold_out", 50, 50),
    ]
    assert events() == rows(shelfbridge.status(changes=True)) == expected
    assert shelfbridge.changes("s")["relative_change"].dropna().tolist() == [0.2, 0.1]
    assert "Changed   1 repriced, 1 sold out" in printed("status")


def test_unpublished_is_dropped_and_not_sold_out():
    snapshot(1, item("mug"), item("draft", published=False))
    snapshot(2, item("mug", available=False, published=False), item("draft", 7, published=False))
    snapshot(3, item("mug", available=False, published=False), item("draft", 7))
    assert events() == [("mug", "", "dropped", 10, None), ("draft", "", "new", None, 7)]


def test_a_change_of_currency_is_no_change_of_price():
    snapshot(1, item("mug", 10, currency="USD"))
    snapshot(2, item("mug", 9, currency="EUR"))
    snapshot(3, item("mug", 8, currency="$"))
    snapshot(4, item("mug", 7, currency="CAD"))
    assert events() == [("mug", "", "repriced", 8, 7)]


def test_a_partial_import_drops_nothing():
    snapshot(1, item("mug"), item("jug"))
    snapshot(2, item("mug"), replace=False)
    assert events() == []
    assert rows(shelfbridge.status(changes=True)) == [("jug", "", "absent", 10, None)]


def test_a_source_that_begins_to_give_variants_launches_none():
    snapshot(1, item("coat", 50), item("hat", 20))
    snapshot(2, sized("coat", S=50, M=60), sized("hat", S=15, M=25))
    assert events() == [("hat", "", "repriced", 20, 15)]


def test_a_price_list_without_variants_sets_the_price_and_keeps_the_sizes():
    snapshot(1, sized("coat", S=50, M=60), sized("hat", S=15, M=25))
    prices = pd.DataFrame({"id": ["coat", "hat"], "title": "", "price": [40, 15]})
    shelfbridge.import_catalogues(prices, shop="s")
    assert events() == [("coat", "", "repriced", 50, 40)]
    sizes = rows(shelfbridge.export("s", variants=True), ["variant_id", "price"])
    assert sizes == [("M", None), ("S", None), ("M", 25), ("S", 15)]


def test_a_move_is_seen_across_days_without_a_price_or_stock(location):
    for day, offer in enumerate([(10, True), (None, None), (0, None), (12, False)], start=1):
        mug = item("mug", *offer, currency="USD")
        moved = item("pan", offer[0], currency="USD" if day == 1 else "EUR")
        snapshot(day, mug, moved, item("pot", 5 if day == 4 else None), db=location)
    assert events(since="2025-03-03", db=location) == [
        ("mug", "", "repriced", 10, 12),
        ("mug", "", "sold_out", 10, 12),
    ]


def test_roll_ups_count_products():
    def shop(price):
        return item("mug", price, categories=("Home",)), sized("coat", S=price, M=price)

    for day, price in ((1, 10), (2, 8), (3, 6), (9, 12)):
        snapshot(day, *shop(price))
    columns = ["week", "price_cuts", "price_rises", "median_cut"]
    assert rows(shelfbridge.changes("s", by="week"), columns) == [
        ("2025-02-24", 2, 0, -0.2),
        ("2025-03-03", 2, 2, -0.25),
    ]
    both = shelfbridge.changes("s", by=["week", "category"], since="2025-03-02")
    assert rows(both, ["category", "repriced"]) == [("(no category)", 1), ("Home", 1)]
    assert shelfbridge.changes("s", by="week,category", since="7d").empty


def test_the_digest_keeps_a_shops_text_as_text_and_says_when_nobody_looked():
    snapshot(1, Product("a", "<b>Mug</b> [x]", price=10, currency="GBP"), sized("coat", S=5, M=5))
    snapshot(
        2, Product("a", "<b>Mug</b> [x]", price=8, currency="GBP"), sized("coat", "SM", S=5, M=5)
    )
    assert printed("changes", "s", "--out", "week.md") == "Wrote the digest to week.md\n"
    lines = Path("week.md").read_text(encoding="utf-8").splitlines()
    assert r"- 2025-03-02: \<b>Mug\</b> \[x\], 10.00 GBP → 8.00 GBP (-20%)" in lines
    assert "- 2025-03-02: Coat (Size: S, and 1 more), 5.00" in lines
    shelfbridge.changes("s", since="7d", out="week.md")
    assert "The last was on 2025-03-02" in Path("week.md").read_text(encoding="utf-8")


def test_a_date_that_would_spoil_the_history_is_refused():
    snapshot(5, item("mug"))
    frame = shelfbridge.export("s").assign(price=1)
    for at, cause in [
        ("2025-03-04", "snapshot of 2025-03-05"),
        (today() + timedelta(2), "in the future"),
        ("03/04/2025", "takes a date such as"),
    ]:
        with pytest.raises(InputError, match=cause):
            shelfbridge.import_catalogues(frame, shop="s", at=at)
    assert shelfbridge.export("s")["price"].item() == 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"since": "2025-03-02", "until": "2025-03-01"}, "no day"), ({"by": ["month"]}, "week or")],
)
def test_a_mistaken_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        shelfbridge.changes("s", **options)


def test_signs_of_demand():
    def shop(day):
        return (
            item("cleared", 10 if day == 1 else 6, available=day < 3),
            item("climber", listing_rank=20 - 5 * day, review_count=day**2),
            sized("coat", "S" if day == 2 else "", S=50, M=60),
            item("idle", 10 if day == 1 else 8),
            item("sale", 5, available=day == 1, list_price=10),
        )

    for day in (1, 2, 3):
        snapshot(day, *shop(day))
    signs = trends_of("s", None)
    assert signs.stack()[lambda amount: amount != 0].to_dict() == pytest.approx(
        {
            ("climber", "reviews_gained"): 8,
            ("climber", "listing_climb"): 10,
            ("coat", "sold_out_at_full_price"): 0.5,
            ("coat", "restocked"): 0.5,
            ("idle", "marked_down_in_stock"): 0.2,
        }
    )


def test_one_snapshot_gives_no_signs_and_a_file_none():
    snapshot(1, item("mug"))
    assert trends_of("s", None).isna().all(axis=None)
    assert trends_of("mugs.csv", None) is None


def shampoo(name, currency, **prices):
    bottles = (
        replace(variant_with([("Size", f"{size[2:]} ml")]), price=price, available=True)
        for size, price in prices.items()
    )
    title = "Argan Repair Shampoo"
    return Product(name, title, brand="Lumen", currency=currency, variants=tuple(bottles))


def test_ours_keeps_what_we_sell_too_and_compares_size_with_size():
    kettle = {"title": "Steel Kettle K200", "brand": "Arden", "gtin": "4006381333931", "price": 30}
    ours = shampoo("o1", "USD", ml250=10, ml1000=30), Product("o2", currency="USD", **kettle)
    snapshot(1, *ours, shop="ours")
    their_kettle = Product("t2", currency="EUR", **kettle)
    snapshot(1, shampoo("t1", "EUR", ml100=3, ml250=7, ml1000=18), their_kettle, item("rug"))
    snapshot(2, shampoo("t1", "EUR", ml100=2, ml250=6, ml1000=12), item("rug", 5))

    table = shelfbridge.changes("s", ours="ours", rates={"EUR": 2}, out="week.md")
    assert rows(
        table[table["variant_id"] != "100 ml"], ["our_id", "new_price", "our_price", "undercut"]
    ) == [
        ("o1", 12, 15, 0.2),
        ("o1", 6, 5, 0),
        ("o2", None, 15, None),
    ]
    assert "## Undercutting us (1)" in Path("week.md").read_text(encoding="utf-8")
    assert shelfbridge.changes("s", ours="ours")["undercut"].isna().all()
    assert shelfbridge.changes("s", ours="ours", since="7d", by="week", out="week.md").empty


def test_a_partial_import_keeps_the_other_sizes():
    snapshot(1, sized("coat", S=50, M=60))
    snapshot(2, sized("coat", M=66), replace=False)
    assert events() == [("coat", "M", "repriced", 60, 66)]
    assert shelfbridge.export("s", variants=True)["price"].tolist() == [66, 50]


@pytest.mark.parametrize("whole", [False, True])
def test_a_renamed_variant_is_known_by_its_sku(whole):
    for day, name, price in ((1, "1 l", 30), (2, "1 litre", 33)):
        bottle = Variant(name, f"Size: {name}", sku="A1", price=price)
        snapshot(day, Product("a", "Shampoo", variants=(bottle,)), replace=whole)
    assert events() == [("a", "1 litre", "repriced", 30, 33)]


def test_gaining_or_losing_the_cheapest_size_is_no_price_move():
    for day, soap in enumerate([item("soap", 3), sized("soap", S=1, L=3), item("soap", 3)], 1):
        snapshot(day, soap)
    assert events() == []
