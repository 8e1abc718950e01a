import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given, settings
from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.store import Store, schema
from dataset.store.connection import connect, database_url
from tests.support.catalogues import catalogue
from tests.support.places import ROOT
from tests.support.products import product_lists

MUG = {"id": "1", "title": "Mug", "brand": "A", "categories": ["X", "Y"], "related": ["2", "9"]}


@pytest.fixture
def store():
    with Store(create=True) as opened:
        yield opened


def save(store, shop, *products, columns=COLUMNS):
    store.save_all(shop, "test", [(catalogue(*products), columns)])


def rows_but_runs(path):
    with closing(sqlite3.connect(path)) as database:
        return [line for line in database.iterdump() if not line.startswith('INSERT INTO "runs"')]


@settings(max_examples=25)
@given(products=product_lists)
def test_what_is_saved_loads_and_saving_it_again_changes_nothing(products):
    saved = Catalogue.from_products("shop", products)
    with TemporaryDirectory() as folder, Store(Path(folder, "s.db"), create=True) as store:
        store.save_all("shop", "test", [(saved, COLUMNS)])
        store.save_all("shop", "test", [(saved, COLUMNS)])
        assert store.changes("shop").empty
        pd.testing.assert_frame_equal(store.load("shop").to_frame(), saved.to_frame())


def test_two_shops_may_use_the_same_ids(store):
    save(store, "ours", MUG)
    save(store, "theirs", {"id": "1", "title": "Jug"})
    assert store.load("ours").to_frame()[list(MUG)].to_dict("records") == [MUG]
    assert store.load("theirs").links.empty


def test_a_link_becomes_an_edge_when_its_target_arrives(store):
    save(store, "shop", MUG)
    assert store.load("shop").adjacency.nnz == 0
    save(store, "shop", {"id": "2"})
    assert store.load("shop").adjacency.nnz == 2


def test_an_update_replaces_the_columns_it_states_and_keeps_the_rest(store):
    save(store, "shop", MUG)
    update = {"id": "1", "title": "Big mug", "related": ["3"]}
    save(store, "shop", update, columns=update)
    assert store.load("shop").to_frame()[list(MUG)].to_dict("records") == [MUG | update]


def test_a_run_that_fails_midway_leaves_the_store_as_it_was(store):
    def parts():
        yield catalogue({"id": "2"}), COLUMNS
        raise KeyboardInterrupt

    save(store, "shop", MUG)
    before = rows_but_runs(store.name)
    with pytest.raises(KeyboardInterrupt):
        store.save_all("shop", "test", parts())
    assert rows_but_runs(store.name) == before


def test_status_counts_each_shop_apart(store):
    save(store, "ours", MUG, {"id": "2", "price": 3})
    store.start_run("theirs", "crawl macys")
    ours, theirs = store.status().to_dict("records")
    assert [ours[name] for name in ("products", "brands", "categories", "links")] == [2, 1, 2, 2]
    assert (ours["has_title"], ours["has_price"], ours["has_image"]) == (0.5, 0.5, 0)
    assert (theirs["products"], theirs["outcome"]) == (0, "running, or killed")


def test_foreign_keys_are_enforced(store):
    orphan = insert(schema.links).values(shop_id=1, product_id="x", rank=1, target="y", kind="z")
    with pytest.raises(IntegrityError), connect(database_url(store.name)).begin() as connection:
        connection.execute(orphan)


def test_the_migrations_arrive_at_the_declared_schema(store):
    assert ScriptDirectory(ROOT / "dataset/store/migrations").get_current_head() == schema.REVISION
    with connect(database_url(store.name)).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer Shelfbridge"),
        ("DROP TABLE alembic_version", "not a Shelfbridge store"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(store, change, cause):
    store.close()
    with closing(sqlite3.connect(store.name)) as database, database:
        database.execute(change)
    before = Path(store.name).read_bytes()
    with pytest.raises(InputError, match=cause):
        Store(store.name)
    assert Path(store.name).read_bytes() == before


def test_reading_creates_no_store_and_spoils_no_other_file():
    with pytest.raises(InputError, match="no store at"):
        Store("missing.db")
    Path("notes.txt").write_text("not a database, however long this line is")
    with pytest.raises(InputError, match="not a database"):
        Store("sqlite:///notes.txt", create=True)
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]
