import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import pandas as pd
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given, settings
from sqlalchemy import MetaData, insert
from sqlalchemy.exc import IntegrityError

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.io.catalogues import catalogue_from_frame
from dataset.product import Product, Variant
from dataset.store import Store, schema
from dataset.store.connection import migrate
from tests.support.catalogues import catalogue
from tests.support.places import ROOT
from tests.support.products import product_lists

MIGRATIONS = ScriptDirectory(ROOT / "dataset/store/migrations")
MUG = {"id": "1", "title": "Mug", "brand": "A", "categories": ["X", "Y"], "related": ["2", "9"]}


def save(store, shop, *products, columns=COLUMNS):
    store.save_all(shop, "test", [(catalogue(*products), columns)])


def every_row(engine):
    tables = MetaData()
    tables.reflect(engine)
    with engine.connect() as connection:
        return {name: set(connection.execute(t.select())) for name, t in tables.tables.items()}


def links(store, **options):
    return store.load("shop", **options).links.to_numpy().tolist()


def test_what_is_saved_loads_and_saving_it_again_changes_nothing(store):
    @settings(max_examples=15)
    @given(products=product_lists)
    def check(products):
        shop = uuid4().hex
        saved = Catalogue.from_products(shop, products)
        for _ in range(2):
            store.save_all(shop, "test", [(saved, COLUMNS)])
            pd.testing.assert_frame_equal(store.load(shop).to_frame(), saved.to_frame())
            assert store.changes(shop).empty

    check()


def test_more_rows_than_a_batch(store):
    ids = [f"{number:05}" for number in range(5071)]
    saved = catalogue_from_frame(
        "shop", pd.DataFrame({"id": ids, "title": "x", "related": ids[::-1]})
    )
    store.save_all("shop", "test", [(saved, COLUMNS)])
    assert store.load("shop").links.equals(saved.links)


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


def test_a_run_that_fails_midway_leaves_the_store_as_it_was(store, engine):
    def parts():
        yield catalogue({"id": "2"}), COLUMNS
        raise KeyboardInterrupt

    save(store, "shop", MUG)
    before = every_row(engine)
    with pytest.raises(KeyboardInterrupt):
        store.save_all("shop", "test", parts())
    assert every_row(engine) == before


def test_a_stated_column_that_is_blank_erases_the_old_value(store):
    save(store, "shop", MUG | {"price": 3, "url": "https://shop.example/1"})
    save(store, "shop", {"id": "1"})
    assert store.load("shop").to_frame().equals(catalogue({"id": "1"}).to_frame())


def test_computed_links_replace_their_kind_and_outlast_an_import(store):
    def bought(*pairs):
        table = pd.DataFrame(pairs, columns=["source", "target"]).assign(rank=1, kind="bought")
        return store.replace_links("shop", table)

    save(store, "shop", MUG)
    bought(("1", "4"))
    assert bought(("1", "5"), ("unknown", "1")) == 1
    assert bought(("unknown", "1")) == 0
    save(store, "shop", MUG | {"related": ["2"]})
    both = [["1", "2", 1, "also_shopped"], ["1", "5", 2, "bought"]]
    assert (links(store), links(store, computed=False)) == (both, both[:1])
    store.save_all("shop", "its own export", [(store.load("shop"), COLUMNS)])
    assert links(store) == both


def test_reading_works_while_another_connection_writes(store, location):
    def parts():
        yield catalogue({"id": "2"}), COLUMNS
        with Store(location) as reader:
            assert reader.load("shop").ids.tolist() == ["1"]
            assert reader.status()["products"].item() == 1

    save(store, "shop", MUG)
    store.save_all("shop", "test", parts())
    assert len(store.load("shop")) == 2


def test_two_writers_take_turns(store, location):
    def write(number):
        with Store(location) as writer:
            save(writer, "shop", {"id": str(number), "brand": "A", "categories": ["X"]})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, range(6)))
    assert len(store.load("shop")) == 6


def test_status_counts_each_shop_apart(store):
    save(store, "ours", MUG, {"id": "2", "price": 3})
    store.start_run("theirs", "crawl macys")
    ours, theirs = store.status().to_dict("records")
    assert [ours[name] for name in ("products", "brands", "categories", "links")] == [2, 1, 2, 2]
    assert (ours["has_title"], ours["has_price"], ours["has_image"]) == (0.5, 0.5, 0)
    assert (theirs["products"], theirs["outcome"]) == (0, "running, or killed")


def test_foreign_keys_are_enforced(store, engine):
    orphan = {"product_id": "x", "rank": 1, "target": "y", "kind": "z", "computed": False}
    with pytest.raises(IntegrityError, match=r"(?i)foreign key"), engine.begin() as connection:
        connection.execute(insert(schema.links).values(shop_id=1, **orphan))


@pytest.mark.parametrize("revision", [script.revision for script in MIGRATIONS.walk_revisions()])
def test_a_database_of_each_version_opens_with_the_declared_schema(location, engine, revision):
    migrate(engine, revision)
    with Store(location) as store:
        save(store, "shop", MUG)
    assert MIGRATIONS.get_current_head() == schema.REVISION
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer Shelfbridge"),
        ("DROP TABLE alembic_version", "not a Shelfbridge store"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(store, location, engine, change, cause):
    save(store, "shop", MUG)
    with engine.begin() as connection:
        connection.exec_driver_sql(change)
    before = every_row(engine)
    with pytest.raises(InputError, match=cause):
        Store(location, create=True)
    assert every_row(engine) == before


def test_a_server_that_does_not_answer_is_named_without_its_password():
    pytest.importorskip("psycopg")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}/shops"
        with pytest.raises(InputError, match=address) as refusal:
            Store(f"postgres://ann:secret@{address}?password=secret")
    assert "secret" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_reading_creates_no_store_and_spoils_no_other_file():
    with pytest.raises(InputError, match="no store at"):
        Store("missing.db")
    Path("notes.txt").write_text("not a database, however long this line is")
    with pytest.raises(InputError, match="not a database"):
        Store("sqlite:///notes.txt", create=True)
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]


def test_variants_keep_the_fields_that_an_update_does_not_state(store):
    def coat(*variants):
        return Catalogue.from_products("shop", [Product("1", "Coat", variants=variants)])

    first = coat(Variant("M", price=5, available=False), Variant("S", price=4, available=True))
    store.save_all("shop", "test", [(first, COLUMNS)])
    prices = coat(Variant("L", price=9), Variant("M", price=6))
    store.save_all("shop", "test", [(prices, ["id", "price", "variants"])], complete=True)
    expected = coat(Variant("L", price=9), Variant("M", price=6, available=False))
    pd.testing.assert_frame_equal(store.load("shop").to_frame(), expected.to_frame())


def test_an_update_of_more_products_than_a_batch(store, monkeypatch):
    monkeypatch.setattr("dataset.store.saving._BATCH_PRODUCTS", 2)
    save(store, "shop", *({"id": i, "price": 1} for i in "abcdefg"))
    later = catalogue(*({"id": i, "price": 2, "related": ["a"]} for i in "aceg"), {"id": "h"})
    done = store.save_all("shop", "test", [(later, COLUMNS)], complete=True)
    assert (done.added, done.changed, done.dropped, len(store.changes("shop"))) == (1, 4, 3, 8)
    pd.testing.assert_frame_equal(store.load("shop").to_frame(), later.to_frame())
