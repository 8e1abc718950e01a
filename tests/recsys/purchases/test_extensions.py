"""Each extension changes a made-up shop's ranking in the way that it should."""

import pandas as pd
import pytest

from benchmarks.made_up_orders import camera_shop
from shelfbridge import related, suggest
from tests.support.orders import background, dated, histories, ranking


def scores(orders, item, **options):
    table = related(orders, top=50, **options)
    return table[table["item"] == item].set_index("related_item")["score"]


def gain(orders, item, winner, loser, on, off):
    """How many times more the winner leads by with the parameters `on` than with those `off`."""
    with_it, without = (scores(orders, item, parameters=values) for values in (on, off))
    return with_it[winner] / with_it[loser] / (without[winner] / without[loser])


def test_purchases_close_in_time_count_more():
    orders = dated(*["a@0 soon@1"] * 5, *["a@0 late@300"] * 6, *["x@0 y@1"] * 5)
    assert ranking(related(orders), "a")[0] == "soon"
    assert ranking(related(orders, parameters={"days": 0}), "a")[0] == "late"


def test_purchases_close_in_a_history_count_more():
    rows = [f"a next f{n} g{n} h{n} far" for n in range(6)] + ["a far"]
    orders = histories(*rows, *background())
    assert gain(orders, "a", "next", "far", {}, {"closeness": False}) > 1.05


@pytest.mark.parametrize("score", ["blend", "chi-square"])
def test_order_puts_the_card_after_the_camera(score):
    orders = histories(*["camera card"] * 10, *background())
    options = {"score": score, "parameters": {"order": 1}}
    assert (
        scores(orders, "camera", **options)["card"]
        > 5 * scores(orders, "card", **options)["camera"]
    )


def test_old_pairs_decay():
    orders = dated(*["a@0 old@0"] * 6, *["a@300 new@300"] * 5, *["x@0 y@1"] * 5)
    assert ranking(related(orders), "a")[0] == "old"
    assert ranking(related(orders, parameters={"half_life": 60}), "a")[0] == "new"


@pytest.mark.parametrize("score", ["blend", "regression", "chi-square"])
def test_trend_boosts_what_sells_now(score):
    old = [f"a@{day} old@{day}" for day in range(30)]
    new = [f"a@{day} new@{day}" for day in range(100, 125)]
    orders = dated(*old, *new, *[f"x@{day} y@{day}" for day in range(125)])
    assert ranking(related(orders, score=score, parameters={"trend": 0}), "a")[0] == "old"
    assert ranking(related(orders, score=score, parameters={"trend": 1}), "a")[0] == "new"


TABLE = pd.DataFrame({"item": ["a", "b"], "related_item": ["for a", "for b"], "score": [1.2, 1.0]})


def first_for(orders, **parameters):
    return suggest(orders, table=TABLE, parameters=parameters)["item"].iloc[0]


def test_a_customers_latest_purchase_weighs_most():
    assert first_for(histories("a b")) == "for b"
    assert first_for(histories("a b"), ageing=0) == "for a"


def test_a_rare_item_weighs_more_than_a_common_one():
    orders = histories("b a", *["a"] * 8)
    assert first_for(orders) == "for a"
    assert first_for(orders, rarity=0.5) == "for b"


def test_an_accessory_is_told_from_a_substitute():
    orders = camera_shop()
    accessories = related(orders, relation="accessory")
    assert sorted(ranking(accessories, "camera 0")) == ["bag 0", "battery 0", "card 0"]
    assert "camera 0" not in ranking(accessories, "battery 0")
    substitutes = ranking(related(orders, relation="substitute"), "camera 0")
    assert sorted(substitutes) == sorted(f"camera {model}" for model in range(2, 12, 2))


def test_the_thresholds_of_relations_are_parameters():
    table = related(camera_shop(800), relation="all", parameters={"min_observed": 1_000})
    assert set(table["relation"]) == {"unclear"}


def test_clicks_are_judged_against_their_position():
    orders = histories(*["a b"] * 6, *["a c"] * 5, *background())
    columns = ["item", "related_item", "position", "shown", "clicks"]
    usual = [("x1", "y1", 1, 10_000, 2_000), ("x1", "z1", 2, 10_000, 200)]
    clicks = pd.DataFrame(
        [("a", "b", 1, 1_000, 100), ("a", "c", 2, 1_000, 50), *usual], columns=columns
    )
    assert ranking(related(orders), "a") == ["b", "c"]
    assert ranking(related(orders, clicks=clicks), "a") == ["c", "b"]
    assert ranking(related(orders, clicks=clicks.drop(columns="position")), "a") == ["b", "c"]
