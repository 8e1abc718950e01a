import os
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from dataset.store import Store
from dataset.store.connection import connect, database_url


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield "store.db"
        return
    server = os.environ.get("SHELFBRIDGE_TEST_POSTGRESQL") or pytest.skip("no PostgreSQL server")
    name = f"test_{uuid4().hex}"
    with pytest.importorskip("psycopg").connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def engine(location):
    engine = connect(database_url(location))
    yield engine
    engine.dispose()


@pytest.fixture
def store(location):
    with Store(location, create=True) as opened:
        yield opened
