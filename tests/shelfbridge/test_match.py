from pathlib import Path

import pandas as pd
import pytest

import shelfbridge
from tests.support.commands import succeeds


def shop(*rows, columns=("id", "title", "price")):
    return pd.DataFrame(rows, columns=columns)


def with_variants(title, option, prices, handle="p"):
    """A Shopify export of one product."""
    return pd.DataFrame(
        {"Handle": handle, "Title": title, "Option1 Name": option, "Option1 Value": value}
        | {"Variant Price": price}
        for value, price in prices.items()
    )


def rows(table, *columns):
    return sorted(map(tuple, table[list(columns)].astype(object).fillna("").to_numpy()))


def test_the_command_asks_and_every_command_honours_the_answer_after_a_renaming():
    shop((1, "Corvo Oak Dining Table", 300), (2, "Comb", 3)).to_csv("ours.csv", index=False)
    shop((7, "Corvo Oak Dining Table Set", 280), (8, "Comb", 2)).to_csv("north.csv", index=False)
    succeeds("match", "ours.csv", "north.csv", "--ask", 1, "--out", "asked.csv")
    asked = pd.read_csv("asked.csv", dtype=str)
    assert rows(asked, "left_id", "right_id", "verdict") == [("1", "7", "")]
    asked.assign(verdict="yes").to_csv("answers.csv", index=False)
    Path("north.csv").rename("north-june.csv")

    both, answered = ("ours.csv", "north-june.csv"), {"feedback": "answers.csv"}
    same = [("1", "7", "same"), ("2", "8", "same")]
    assert rows(shelfbridge.match(*both, **answered), "left_id", "right_id", "relation") == same
    links = shelfbridge.link(*both, top=1, **answered)
    assert rows(links, "left_id", "right_id", "relation") == same
    prices = shelfbridge.gaps(*reversed(both), view="prices", **answered)
    assert rows(prices, "our_id", "difference") == [("7", -20), ("8", -1)]


@pytest.mark.parametrize("titles", [{}, {"left_title": "Oak table", "right_title": "Table, oak"}])
@pytest.mark.parametrize(("right_id", "verdict"), [(7, "accept"), (8, "reject")])
def test_a_correction_about_one_rival_leaves_another_alone(titles, right_id, verdict):
    shop((1, "Oak table", 349)).to_csv("ours.csv", index=False)
    shop((7, "Wool socks", 9), (8, "Oak table", 320)).to_csv("south.csv", index=False)
    row = {"left_shop": "ours", "right_shop": "north", "left_id": 1, "right_id": right_id}
    feedback = pd.DataFrame([row | titles | {"relation": "same", "verdict": verdict}])
    found = shelfbridge.match("ours.csv", "south.csv", feedback=feedback)
    assert rows(found, "right_id", "relation") == [("8", "same")]


def test_of_two_verdicts_on_a_pair_the_last_counts_and_that_is_said(caplog):
    caplog.set_level("INFO")
    feedback = shop((1, 1, "same"), (1, 1, "no"), columns=("left_id", "right_id", "verdict"))
    assert shelfbridge.match(*[shop((1, "Oak table", 9))] * 2, feedback=feedback).empty
    assert "both accepted and rejected" in caplog.text


def test_variants_are_priced_size_for_size():
    ours = with_variants("Alder Crew Tee", "Size", {"S": 10, "M": 12, "XL": 15})
    theirs = with_variants("Alder Crew Tee", "Größe", {"Extra Large": 12, "Medium": 12, "L": 1})
    found = shelfbridge.match(ours, theirs)
    assert rows(found, "left_size", "difference", "relative_difference") == [
        ("M", 0, 0),
        ("XL", 3, 0.25),
    ]


def test_one_shops_variants_are_the_others_products():
    ours = with_variants("Alder Crew Tee", "Color", {"Blue": 10, "Light Blue": 11, "Red": 12})
    theirs = shop(
        *((c, f"Alder Crew Tee - {c}", 10) for c in ("Blue", "Light Blue", "Red", "Green"))
    )
    found = shelfbridge.match(ours, theirs).query("relation == 'same'")
    assert rows(found, "left_colour", "right_id", "difference") == [
        ("Blue", "Blue", 0),
        ("Light Blue", "Light Blue", 1),
        ("Red", "Red", 2),
    ]


def test_other_packs_are_compared_by_unit_price():
    ours = with_variants("Esker Argan Shampoo", "Size", {"1 L": 40, "250 ml": 12})
    theirs = with_variants("Esker Argan Shampoo", "Size", {"1000ml": 35, "500 ml": 20})
    found = shelfbridge.match(ours, theirs)
    assert rows(found, "left_size", "difference", "left_unit_price", "right_unit_price") == [
        ("1 L", 5, "", ""),
        ("250 ml", 2, 4.8, 4),
    ]


@pytest.mark.parametrize(("large", "difference"), [(10, 2), (14, "")])
def test_a_listing_that_names_no_size_is_priced_only_if_all_sizes_cost_the_same(large, difference):
    ours = with_variants("Alder Crew Tee", "Size", {"S": 10, "L": large})
    found = shelfbridge.match(ours, shop((1, "Alder Crew Tee", 8)))
    assert rows(found, "relation", "left_size", "difference") == [("same", "", difference)]


@pytest.mark.parametrize(
    ("theirs", "options", "difference"),
    [
        ("€100", {}, ""),
        ("¥100", {"currency": "USD"}, ""),
        ("100", {}, 10),
        ("100 USD", {}, 10),
        ("€100", {"rates": {"eur": "1.08"}}, 2),
    ],
)
def test_currencies(theirs, options, difference):
    found = shelfbridge.match(
        shop((1, "Oak table", "$110")), shop((1, "Oak table", theirs)), **options
    )
    assert rows(found, "relation", "difference") == [("same", difference)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ask": 0}, "ask must be 1 or more"),
        ({"rates": {"EUR": "-1"}}, "number above zero"),
        ({"rates": {"GBP": 1.2}}, "rate for GBP, but these shops' prices name EUR"),
        ({"currency": "dollars"}, "not a currency"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.match(*[shop((1, "Oak table", "€5"))] * 2, **options)


def test_shops_with_nothing_in_common_give_no_rows_and_no_questions():
    both = shop((1, "Oak table", 5), (2, "", 5)), shop((1, "Comb", 5), (2, "", 5))
    assert shelfbridge.match(*both).empty
    assert shelfbridge.match(*both, ask=5).empty
