"""The first release's store, on each database. See fixtures/released/README.md."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from sqlalchemy import MetaData, create_engine

from dataset.errors import InputError
from dataset.store import Store
from dataset.store.connection import migrate, stored_revision
from tests.support.catalogues import catalogue
from tests.support.places import ROOT

RELEASED = ROOT / "fixtures/released/store.sqlite"
KILLED_BEFORE_THE_COMMIT = """
import os, sys
from sqlalchemy import Engine, event
from dataset.store import Store

@event.listens_for(Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *_):
    if "DROP COLUMN previous_price" in statement:
        os._exit(9)

Store(sys.argv[1])
"""


def tables_of(engine):
    tables = MetaData()
    tables.reflect(engine)
    with engine.connect() as connection:
        return {t: connection.execute(t.select()).mappings().all() for t in tables.sorted_tables}


def rows_of(engine):
    return {table.name: sorted(map(str, rows)) for table, rows in tables_of(engine).items()}


@pytest.fixture
def released(location, engine):
    """Its rows in a database of the kind at `location`."""
    original = create_engine(f"sqlite:///{shutil.copy(RELEASED, '.')}")
    migrate(engine, "0001")
    with engine.begin() as connection:
        for table, rows in tables_of(original).items():
            if table.name != "alembic_version":
                connection.execute(table.insert(), rows)
        for table in ("brands", "categories", "runs") if engine.name == "postgresql" else ():
            connection.exec_driver_sql(f"SELECT setval('{table}_id_seq', 1000)")
    original.dispose()
    return location


def last_changes(store, shop):
    table = store.last_changes(shop)[["id", "change", "old_price", "new_price"]]
    return table.to_dict("split")["data"]


def test_a_kill_leaves_the_old_store_which_then_migrates_with_its_changes(released, engine):
    before = rows_of(engine)
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_COMMIT, released])
    assert (killed.returncode, stored_revision(engine, "")) == (9, "0001")
    assert rows_of(engine) == before

    with Store(released) as store, Store(shutil.copy(RELEASED, "direct.db")) as direct:
        for shop in ("ours", "theirs", "unfinished"):
            pd.testing.assert_frame_equal(store.load(shop).to_frame(), direct.load(shop).to_frame())
        assert last_changes(store, "theirs") == [
            ["105", "dropped", 30, None],
            ["106", "new", None, 20],
            ["103", "repriced", 110, 99],
        ]
        assert last_changes(store, "unfinished") == []


def test_history_goes_on_from_the_migrated_changes_and_old_drafts_are_no_news(released):
    def save(*products):
        store.save_all("ours", "test", [(catalogue(*products), ["id", "price", "published"])])

    with Store(released) as store:
        save({"id": "a2", "price": 20}, {"id": "a3", "price": 120, "published": False})
        history = store.changes("ours").set_index("id")
    assert history.loc["a2", ["old_price", "new_price"]].to_numpy().tolist() == [
        [35, 29.5],
        [29.5, 20],
    ]
    assert "a3" not in history.index


@pytest.mark.parametrize("is_migrated", [False, True])
def test_a_store_in_a_read_only_folder_is_read_and_left_as_it_is(
    is_migrated, tmp_path, monkeypatch
):
    path = tmp_path / "a #1?.db"
    shutil.copy(RELEASED, path)
    if is_migrated:
        Store(path).close()
    before = path.read_bytes()
    monkeypatch.setattr(
        "os.access", lambda _, mode: mode != os.W_OK
    )  # permissions do not bind root
    with Store(path) as store:
        assert store.status()["repriced"].tolist() == [1, 1, 0]
        assert list(tmp_path.iterdir()) == [path]
        with pytest.raises(InputError, match="readonly"):
            store.start_run("ours", "crawl")
    assert path.read_bytes() == before
