import gc
import os
import signal
from uuid import uuid4

import pytest
import scipy.linalg  # noqa: F401  (loads both BLAS libraries, so that they can be limited)
from hypothesis import settings
from sqlalchemy import make_url
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(100_000)  # as the command does
    # Beside other workers, BLAS threads wait for each other, which slows small products tenfold.
    threadpool_limits(1, "blas")
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folder_and_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHELFBRIDGE_DB", str(tmp_path / "shelfbridge.db"))
    monkeypatch.setenv("SHELFBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SHELFBRIDGE_ENCODER", "none")
    # A suffix list from an earlier run would hide a crawl's attempt to fetch one.
    monkeypatch.setenv("TLDEXTRACT_CACHE", str(tmp_path / "cache"))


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
