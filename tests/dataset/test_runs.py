from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, update

from dataset.columns import COLUMNS
from dataset.days import today
from dataset.errors import InputError
from dataset.store import RunState, Store, schema
from dataset.store.connection import migrate
from tests.support.catalogues import catalogue


def save(store, *products, complete=False):
    store.save_all("shop", "test", [(catalogue(*products), COLUMNS)], complete=complete)


def changes(store):
    return store.last_changes("shop")[["id", "change", "old_price", "new_price"]].to_dict("split")[
        "data"
    ]


def test_a_run_that_saved_nothing_leaves_a_shop_that_says_so(store):
    store.finish_run(store.start_run("shop", "crawl"), RunState.FAILED)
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
    assert store.status()[
        ["products", "new", "dropped", "repriced", "absent"]
    ].to_numpy().tolist() == [[3, 1, 1, 1, 0]]
    save(store, *second, {"id": "c", "price": 6}, complete=True)
    assert changes(store) == [["c", "new", None, 6]]


def test_a_partial_run_removes_nothing_and_nor_does_one_that_saw_nothing(store):
    save(store, {"id": "a"}, {"id": "b"})
    save(store, {"id": "a"})
    assert changes(store) == [["b", "absent", None, None]]
    store.finish_run(store.start_run("shop", "crawl"), RunState.FINISHED, complete=True)
    assert len(store.load("shop")) == 2


def test_a_product_saved_twice_in_a_run_is_compared_with_the_run_before(store):
    save(store, {"id": "a", "price": 5})
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "a", "price": 4}))
    store.save(run, catalogue({"id": "a"}), ["id"])
    assert changes(store) == [["a", "repriced", 5, 4]]


@pytest.mark.parametrize(
    ("state", "source", "days", "resumed"),
    [
        (None, "crawl", 0, True),
        (RunState.FAILED, "crawl", 0, True),
        (RunState.INTERRUPTED, "crawl", 6, True),
        (RunState.INTERRUPTED, "crawl", 8, False),
        (RunState.INTERRUPTED, "another crawl", 0, False),
        (RunState.FINISHED, "crawl", 0, False),
        (RunState.DEGRADED, "crawl", 0, False),
    ],
)
def test_only_a_run_that_was_lately_cut_short_resumes(store, engine, state, source, days, resumed):
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "1", "url": "https://shop.example/1"}))
    if state:
        store.finish_run(run, state)
    with engine.begin() as connection:
        then = datetime.now(UTC) - timedelta(days)
        connection.execute(update(schema.runs).values(started_at=then))
    saved = store.stored_in(store.start_run("shop", source))
    assert saved == ({"1": "https://shop.example/1"} if resumed else {})


OUTCOMES_OF_REVISION_0001 = {
    None: RunState.RUNNING,
    "finished": RunState.FINISHED,
    "finished, but the shop's layout seems to have changed: price is empty": RunState.DEGRADED,
    "interrupted (shutdown)": RunState.INTERRUPTED,
    "stopped at the limit of 1,000 pages": RunState.INTERRUPTED,
    "stopped at the limit of 0.5 minutes": RunState.INTERRUPTED,
    "no products found at https://a.example: stopped at the limit of 1 pages": RunState.FAILED,
    "most pages gave no product (page: HTTP 500)": RunState.FAILED,
    "the shop denied access (HTTP 403)": RunState.FAILED,
}


def test_the_migration_gives_old_runs_their_state_and_they_resume_as_before(location, engine):
    migrate(engine, "0001")
    now = datetime.now(UTC)
    run = {"source": "crawl", "started_at": now, "updated_at": now, "complete": False}
    with engine.begin() as connection:
        for n, outcome in enumerate(OUTCOMES_OF_REVISION_0001, start=1):
            connection.execute(insert(schema.shops).values(name=str(n)))
            connection.execute(insert(schema.runs).values(shop_id=n, outcome=outcome, **run))
    with Store(location) as store:
        status = store.status().set_index("shop")
        for n, (outcome, state) in enumerate(OUTCOMES_OF_REVISION_0001.items(), start=1):
            assert status.loc[str(n), "state"] == state
            assert status.loc[str(n), "outcome"] == (outcome or "running, or killed")
            is_resumed = store.start_run(str(n), "crawl") == n
            assert is_resumed != (outcome or "").startswith("finished")


def test_only_what_differs_at_the_end_of_a_run_is_observed(store):
    save(store, {"id": "a", "listing_rank": 1}, {"id": "b", "listing_rank": 2}, {"id": "c"})
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "a"}, {"id": "b"}, {"id": "c", "title": "Renamed"}))
    ranks = catalogue({"id": "a", "listing_rank": 1}, {"id": "b", "listing_rank": 5})
    store.save(run, ranks, ["id", "listing_rank"])
    observed = store.observations("shop")[["id", "old_listing_rank", "new_listing_rank"]]
    assert observed.to_numpy().tolist() == [["b", 2, 5]]


@pytest.mark.parametrize("state", [RunState.INTERRUPTED, RunState.FINISHED])
def test_nothing_is_new_after_a_first_crawl_of_part_of_the_shop(store, state):
    run = store.start_run("shop", "crawl")
    store.save(run, catalogue({"id": "a", "price": 5}))
    store.finish_run(run, state)
    save(store, {"id": "a", "price": 4}, {"id": "b"})
    assert changes(store) == [["a", "repriced", 5, 4]]


def test_a_crawl_of_several_days_dates_each_change_by_its_day(store, monkeypatch):
    save(store, {"id": "a", "price": 5}, {"id": "b", "price": 5})
    run, days = store.start_run("shop", "crawl"), [today() + timedelta(n) for n in (1, 2)]
    for product, day in zip("ab", days, strict=True):
        monkeypatch.setattr("dataset.store.observing.today", lambda day=day: day)
        store.save(run, catalogue({"id": product, "price": 4}))
    assert store.last_changes("shop")["date"].tolist() == list(map(str, days))
