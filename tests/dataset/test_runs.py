from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.store import FINISHED, schema
from dataset.store.runs import CHANGES
from tests.support.catalogues import catalogue


def save(store, *products, complete=False):
    store.save_all("shop", "test", [(catalogue(*products), COLUMNS)], complete=complete)


def changes(store):
    return store.changes("shop").drop(columns="title").to_dict("split")["data"]


def test_a_run_that_saved_nothing_leaves_a_shop_that_says_so(store):
    store.finish_run(store.start_run("shop", "crawl"), "refused")
    assert changes(store) == []
    with pytest.raises(InputError, match="holds no products"):
        store.load("shop")


def test_changes_between_complete_runs(store):
    save(store, *({"id": i, "price": 5} for i in "abc"), complete=True)
    assert changes(store) == []
    second = [{"id": "a", "price": 5}, {"id": "b", "price": 4}, {"id": "d", "price": 1}]
    save(store, *second, complete=True)
    assert changes(store) == [
        ["c", "dropped", 5, None],
        ["d", "new", None, 1],
        ["b", "repriced", 5, 4],
    ]
    assert store.load("shop").ids.tolist() == ["a", "b", "d"]
    assert store.status()[["products", *CHANGES]].to_numpy().tolist() == [[3, 1, 1, 1, 0]]
    save(store, *second, {"id": "c", "price": 6}, complete=True)
    assert changes(store) == [["c", "new", None, 6]]


def test_a_partial_run_removes_nothing_and_nor_does_one_that_saw_nothing(store):
    save(store, {"id": "a"}, {"id": "b"})
    save(store, {"id": "a"})
    assert changes(store) == [["b", "absent", None, None]]
    store.finish_run(store.start_run("shop", "crawl"), FINISHED, complete=True)
    assert len(store.load("shop")) == 2


def test_a_product_saved_twice_in_a_run_is_compared_with_the_run_before(store):
    save(store, {"id": "a", "price": 5})
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "a", "price": 4}))
    store.save(run, catalogue({"id": "a"}), ["id"])
    assert changes(store) == [["a", "repriced", 5, 4]]


@pytest.mark.parametrize(
    ("outcome", "source", "days", "resumed"),
    [
        (None, "crawl", 0, True),
        ("shutdown", "crawl", 6, True),
        ("shutdown", "crawl", 8, False),
        ("shutdown", "another crawl", 0, False),
        (FINISHED, "crawl", 0, False),
        (f"{FINISHED}, but badly", "crawl", 0, False),
    ],
)
def test_only_a_run_that_was_lately_cut_short_resumes(
    store, engine, outcome, source, days, resumed
):
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "1", "url": "https://shop.example/1"}))
    if outcome:
        store.finish_run(run, outcome)
    with engine.begin() as connection:
        then = datetime.now(UTC) - timedelta(days)
        connection.execute(update(schema.runs).values(updated_at=then))
    saved = store.stored_in(store.start_run("shop", source))
    assert saved == ({"1": "https://shop.example/1"} if resumed else {})
