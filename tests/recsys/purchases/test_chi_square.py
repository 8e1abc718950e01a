"""The article's scores against their definitions, written out as loops."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.made_up_orders import heavy_buyers, long_tail
from recsys.purchases.related_items import ItemToItem
from recsys.purchases.scores import SCORES
from shelfbridge import related
from shelfbridge.api.orders import load_orders

POWERS = {"chi-square": 0.5, "difference": 0, "lift": 1, "naive": 0.5}


def literal_row(orders, x, score="chi-square"):
    """Each Y's observed count, expected count and score, customer by customer."""
    customers = [Counter(items) for _, items in orders.groupby("customer")["item"]]
    sold, row = Counter(orders["item"]), {}
    buyers = [(bought, bought.total() - bought[x]) for bought in customers if x in bought]
    for y in sold.keys() - {x}:
        observed = sum(y in bought for bought, _ in buyers)
        if score == "naive":
            expected = len(buyers) * sum(y in bought for bought in customers) / len(customers)
        else:
            expected = sum(1 - (1 - sold[y] / len(orders)) ** others for _, others in buyers)
        if observed:
            row[y] = observed, expected, (observed - expected) / expected ** POWERS[score]
    return row


def assert_literal(orders, table, x, score, top):
    row, rows = literal_row(orders, x, score), table[table["item"] == x]
    rows = rows[rows["score"] > 1e-9]
    wanted = np.reshape([row[y] for y in rows["related_item"]], (-1, 3))
    assert rows[["observed", "expected", "score"]].to_numpy() == pytest.approx(
        wanted, rel=1e-9, abs=1e-9
    )
    best = sorted((values[2] for values in row.values() if values[2] > 1e-9), reverse=True)
    assert rows["score"].tolist() == pytest.approx(best[:top], rel=1e-7)


@given(
    st.lists(
        st.tuples(st.sampled_from("abcdefg"), st.sampled_from("ABCDEFGH")), min_size=1, max_size=60
    ),
    st.sampled_from(list(POWERS)),
    st.integers(1, 9),
)
def test_any_history_scores_as_the_literal_loop(rows, score, top):
    orders = pd.DataFrame(rows, columns=["customer", "item"])
    table = ItemToItem(SCORES[score]()).table(load_orders(orders), top)
    for x in orders["item"].unique():
        assert_literal(orders, table, x, score, top)


@pytest.fixture(scope="module")
def with_a_heavy_buyer():
    heavy = pd.DataFrame({"customer": "heavy", "item": [*range(1_000), 3, 3, 7]})
    return pd.concat([long_tail(20_000, 1_200)[["customer", "item"]], heavy]).astype(str)


@pytest.mark.parametrize(
    ("score", "top"), [("chi-square", 5), ("chi-square", 2_000), ("lift", 30), ("difference", 30)]
)
def test_repeat_purchases_and_a_buyer_of_a_thousand_items(with_a_heavy_buyer, score, top):
    table = related(with_a_heavy_buyer, score=score, top=top)
    by_sales = with_a_heavy_buyer["item"].value_counts().index
    for x in ["3", *by_sales[[0, 40, 400, -1]]]:
        assert_literal(with_a_heavy_buyer, table, x, score, top)


@pytest.mark.parametrize("score", ["blend", "regression"])
def test_other_scores_carry_the_same_counts(with_a_heavy_buyer, score):
    table = related(with_a_heavy_buyer, score=score)
    row = literal_row(with_a_heavy_buyer, "3")
    rows = table[(table["item"] == "3") & (table["observed"] > 0)]
    wanted = np.array([row[y][:2] for y in rows["related_item"]])
    assert len(rows) > 3
    assert rows[["observed", "expected"]].to_numpy() == pytest.approx(wanted, rel=1e-9)


def test_heavy_buyers_fool_only_the_naive_score():
    orders = heavy_buyers()
    naive, corrected = (related(orders, score=s, top=200) for s in ("naive", "chi-square"))
    assert (naive["score"] > 4).sum() > 10_000
    assert (corrected["score"] > 4).sum() == 0
