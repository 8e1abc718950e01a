import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.made_up_orders import camera_shop, long_tail
from recsys.purchases.holdout import ndcg
from recsys.purchases.scores import SCORES
from shelfbridge import InputError, export, import_catalogues, related, suggest
from shelfbridge.api.purchases import with_order_links
from shelfbridge.api.sources import load
from shelfbridge.api.suggestions import load_suggester
from tests.support.commands import error_of, succeeds
from tests.support.orders import background, dated, histories
from tests.support.places import ROOT

SHOPIFY = ROOT / "fixtures" / "orders" / "shopify.csv"
PRODUCTS = pd.DataFrame(
    {
        "id": ["ridge-tent", "PEGS", "stove", "lamp"],
        "title": ["Ridge Tent", "Pegs", "Stove", "Lamp"],
        "sku": ["TENT-RED", "", "STOVE", ""],
    }
)
TABLE = pd.DataFrame(
    [
        ("a", "x", 3, 0.1),
        ("a", "y", 2, 0.1),
        ("b", "y", 2.5, 0.6),
        ("b", "a", 1, 0.6),
        ("z", "a", 1, 0.3),
    ],
    columns=["item", "related_item", "score", "item_demand"],
)


def test_a_basket_sums_its_rows_and_ends_with_what_sells():
    found = suggest(table=TABLE, basket=["a", "b", "unknown"])
    assert found["item"].tolist() == ["y", "x", "z"]
    assert found["score"].tolist()[:2] == [4.5, 3]
    assert found["because_you_bought"].fillna("").tolist() == ["b", "a", ""]
    assert found["score"].is_monotonic_decreasing


def test_what_was_bought_is_left_out_unless_asked_for():
    assert suggest(table=TABLE, basket=["a", "b"], repeats=True)["item"].tolist() == list("yxabz")
    orders = camera_shop(600).astype({"customer": str})
    found = suggest(orders, top=5)
    assert (found.groupby("customer").size() == 5).all()
    assert set(found["customer"]) == set(orders["customer"])
    assert found.merge(orders, on=["customer", "item"]).empty
    causes = found.dropna().drop(columns="item").rename(columns={"because_you_bought": "item"})
    assert len(causes.merge(orders[["customer", "item"]].drop_duplicates())) == len(causes) > 2_000


def test_a_new_customer_gets_what_sells_now():
    old, new = (
        (f"old@{day % 50} x@{day}" for day in range(90)),
        (f"new@{day}" for day in range(80, 100)),
    )
    orders = dated(*old, *new)
    assert suggest(orders, basket=[])["item"].iloc[0] == "new"
    assert load_suggester(TABLE).for_basket([])["item"].tolist() == ["b", "z", "a"]


@pytest.mark.parametrize("name", ["table.csv", "table.parquet"])
def test_a_saved_table_suggests_as_a_fresh_one(name):
    orders = camera_shop(600)
    related(orders, score="regression", top=200, out=name)
    pd.testing.assert_frame_equal(suggest(orders, table=name), suggest(orders), rtol=1e-5)
    assert "battery 3" in load_suggester(name).for_basket(["camera 3"], top=3)["item"].tolist()


@pytest.mark.parametrize("function", [related, suggest])
def test_the_result_does_not_depend_on_jobs(function):
    orders = long_tail(5_000, 400)
    one, two = (function(orders, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_guests_shape_the_table_but_get_no_suggestions():
    found = suggest(SHOPIFY)
    assert set(found["customer"]) == {"ann@example.com", "bo@example.com"}
    assert found.set_index("item").loc["STOVE", "title"] == "Pocket Stove"


def test_the_table_becomes_a_stored_shops_links_and_holds_no_customer():
    import_catalogues(PRODUCTS, shop="ours")
    done = succeeds("related", SHOPIFY, "--shop", "ours", "--out", "table.csv")
    stored = export("ours").set_index("id")
    assert sorted(stored.loc["ridge-tent", "related"]) == ["PEGS", "stove"]
    assert set(stored.loc["ridge-tent", "related_kinds"]) == {"also_bought"}
    assert "2 purchases are of items that ours does not list" in done.stderr
    written = b"".join(path.read_bytes() for path in Path().iterdir())
    assert b"example.com" not in written + (done.stdout + done.stderr).encode()


def test_orders_give_a_catalogue_its_links():
    shop = with_order_links(load(PRODUCTS, None), SHOPIFY)
    assert shop.degrees[shop.rows_of(pd.Series(["ridge-tent", "lamp"]))].tolist() == [2, 0]
    with pytest.raises(InputError, match="no item of the DataFrame, such as 'a'"):
        with_order_links(shop, histories("a b"))


def test_evaluation_finds_the_scores_better_than_best_sellers():
    found = related(camera_shop(), evaluate=True).set_index("score")
    assert found.index.tolist() == [*SCORES, "best sellers"]
    for measure in ("related_hit_rate", "suggest_ndcg"):
        assert found.loc["regression", measure] > found.loc["best sellers", measure]


def test_evaluation_does_not_see_the_holdout():
    early = [f"a{n % 9}@{n} b{n % 9}@{n}" for n in range(90)]
    late = [f"a{n % 9}@100 b{(n + 1) % 9}@101" for n in range(10)]
    found = related(dated(*early, *late), evaluate=True).set_index("score")
    assert (found["related_hit_rate"].drop("best sellers") == 0).all()


def test_without_a_clock_each_customers_last_purchase_is_held_out():
    found = related(histories(*background(300)), evaluate=True)
    assert (found["pairs"] == 300).all()


def test_ndcg():
    ranked = pd.DataFrame({"customer": list("aab"), "item": list("XYX")})
    wanted = pd.DataFrame({"customer": list("aac"), "item": list("YZX")})
    second = 1 / np.log2(3)
    assert ndcg(ranked, wanted, 10) == pytest.approx(second / (1 + second) / 2)


@pytest.mark.parametrize("score", ["blend", "regression", "chi-square"])
def test_a_customer_with_fifty_thousand_purchases_does_not_dominate(score):
    items = np.random.default_rng(0).integers(4_000, size=50_000).astype(str)
    giant = " ".join([*items, "a"])
    found = suggest(histories("a", *["a b"] * 5, giant, *background()), score=score, top=1)
    assert found.set_index("customer").loc["c0", "item"] == "b"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: related(SHOPIFY, score="best"), "'best' is not a score; choose from blend"),
        (lambda: related(SHOPIFY, top=0), "top must be 1 or more"),
        (lambda: related(SHOPIFY, jobs=0), "jobs must be 1 or more"),
        (lambda: related(SHOPIFY, relation="friend"), "not a relation"),
        (lambda: related(SHOPIFY, parameters={"days": -1}), "days cannot be -1"),
        (lambda: related(SHOPIFY, parameters={"ageing": 1}), "'ageing' is not a parameter"),
        (lambda: related(SHOPIFY, dates="british"), "choose from day-first"),
        (lambda: related(SHOPIFY, out=SHOPIFY), "one of the inputs"),
        (lambda: related(SHOPIFY, shop="ours", evaluate=True), "leave out --shop"),
        (lambda: related(histories("a", "b")), "no two items go together"),
        (lambda: related(histories("a", "b"), evaluate=True), "no earlier and later"),
        (lambda: related(SHOPIFY, clicks=TABLE.assign(clicks=2)), "more clicks than times shown"),
        (lambda: suggest(basket=["a"]), "needs ORDERS"),
        (lambda: suggest(SHOPIFY, table=TABLE, score="lift"), "cannot go with --table"),
        (lambda: suggest(SHOPIFY, table=PRODUCTS), "has no 'item' column"),
        (lambda: suggest(pd.DataFrame({"order": [1], "item": ["a"]})), "names no customers"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_commands_save_a_table_and_look_up_in_it():
    succeeds("related", SHOPIFY, "--score", "chi-square", "--top", 2, "--out", "table.csv")
    columns = ["item", "related_item", "score", "observed", "expected"]
    assert pd.read_csv("table.csv").columns[:5].tolist() == columns
    assert "PEGS" in succeeds("suggest", "--table", "table.csv", "--basket", "TENT").stdout
    assert "no such file" in error_of("suggest", "missing.csv")


def test_the_help_names_every_score():
    text = succeeds("related", "--help").stdout
    assert [score for score in SCORES if score not in text] == []


def test_link_and_report_start_without_the_slow_imports():
    code = "import sys, shelfbridge.cli; shelfbridge.link, shelfbridge.report; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "shelfbridge.api.reporting" in loaded
    assert {"matplotlib", "numba", "sklearn", "sqlalchemy"}.isdisjoint(loaded)
