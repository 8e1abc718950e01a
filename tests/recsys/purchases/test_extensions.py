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


def test_what_sells_only_in_bulk_orders_is_no_accessory():
    sellers = [f"s{n}" for n in range(5)]
    bulk = dated(*[" ".join(f"{item}@1" for item in [*sellers, "rare"])] * 8)
    others = dated(*[f"{item}@1" for item in [*sellers, "tent"] * 20], *["tent@1 pegs@1"] * 8)
    filler = histories(*background(900)).assign(time="1")
    orders = pd.concat([bulk, others, filler], keys=["a", "b", "c"]).reset_index(level=0)
    table = related(orders.assign(customer=orders["level_0"] + orders["customer"]), relation="all")
    assert set(table.loc[table["related_item"] == "rare", "relation"]) == {"complement"}
    assert ranking(table[table["relation"] == "accessory"], "tent") == ["pegs"]


def bag_shop():
    """Those who buy the red bag come back for another bag, or for a strap."""
    later = [f"RED@{n} {item}@{n + 1}" for n in range(20) for item in ("APPLES", "STRAP")]
    return dated(*later, *(f"x{n % 20}@{n % 50} y{n % 7}@{n % 50}" for n in range(600)))


def test_an_item_of_the_same_type_is_no_accessory():
    assert sorted(ranking(related(bag_shop(), relation="accessory"), "RED")) == ["APPLES", "STRAP"]
    products = pd.DataFrame(
        [(item, f"Canvas {item}", "Bags") for item in ("RED", "APPLES", "PEARS")]
        + [(item, f"Canvas {item}", "Straps") for item in ("STRAP", "BELT", "SLING")]
        + [(item, item, "Cards") for item in set(bag_shop()["item"]) if item.islower()],
        columns=["id", "title", "categories"],
    )
    table = related(bag_shop(), relation="all", catalogue=products).set_index("item").loc["RED"]
    relations = dict(zip(table["related_item"], table["relation"], strict=True))
    assert relations == {"APPLES": "substitute", "STRAP": "accessory"}


def test_titles_in_the_orders_tell_types_even_if_they_end_in_a_pattern():
    things = ["mug", "bowl", "plate", "apron"]
    titles = {f"x{n}": f"{['Apples', 'Polkadot'][n % 2]} {things[n // 5]}" for n in range(20)}
    titles |= {
        "RED": "Tote bag polkadot",
        "APPLES": "Tote bag apples",
        "STRAP": "Tote bag strap",
    }
    titles |= {f"y{n}": f"Strap {n}" for n in range(7)}
    orders = bag_shop().assign(title=lambda orders: orders["item"].map(titles))
    assert ranking(related(orders, relation="accessory"), "RED") == ["STRAP"]


def test_a_type_that_comes_first_is_told_from_a_pattern_that_two_types_share():
    patterns = ["red polkadot", "apples", "paisley park", "airmail", "spaceboy"]
    things = ["mug", "bowl", "plate", "apron"]
    titles = {f"x{n}": f"{patterns[n % 5]} {things[n // 5]}" for n in range(20)}
    titles |= {f"y{n}": f"Doormat {name}" for n, name in enumerate([*patterns[2:], *"ABCD"])}
    titles |= {"RED": "Doormat red polkadot", "APPLES": "Doormat apples"}
    titles |= {"STRAP": "Red polkadot apron"}
    orders = bag_shop().assign(title=lambda orders: orders["item"].map(titles))
    assert ranking(related(orders, relation="accessory"), "RED") == ["STRAP"]
    assert ranking(related(orders, relation="substitute"), "RED") == ["APPLES"]


@pytest.mark.parametrize("title", ["", "12", "-", "Кружка", "of the"])
def test_titles_without_an_english_noun_still_give_relations(title):
    orders = bag_shop().assign(title=lambda orders: orders["item"].map({"x1": title}).fillna(""))
    assert sorted(ranking(related(orders, relation="accessory"), "RED")) == ["APPLES", "STRAP"]


def test_the_thresholds_of_relations_are_parameters():
    orders = camera_shop(800).replace({"item": {" ": "-"}}, regex=True)  # codes tell no types
    table = related(orders, relation="all", parameters={"min_observed": 1_000})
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
