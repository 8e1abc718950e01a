"""Opening an SQLite or PostgreSQL database and bringing it to the current schema."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.pool import StaticPool

from dataset.errors import InputError
from dataset.store.schema import REVISION

_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
_WRITE_LOCK = int.from_bytes(b"shelfbri")


def database_url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise InputError("the store's URL cannot be parsed") from error
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql")
    if sqlite_file(url) is None:
        raise InputError(f"the store must be an SQLite file or PostgreSQL, not {public_name(url)}")
    return URL.create("sqlite", database=url.database)


def sqlite_file(url: URL) -> Path | None:
    is_file = url.get_backend_name() == "sqlite" and url.database != ":memory:"
    return Path(url.database) if is_file and url.database else None


def public_name(url: URL) -> str:
    """What messages call the store. A password may stand in a URL's query too."""
    return str(sqlite_file(url) or url.set(query={}).render_as_string(hide_password=True))


def connect(url: URL) -> Engine:
    path = sqlite_file(url)
    if path is None:
        return _connect_postgresql(url)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not _is_read_only(path):
        return _configured(create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS}))
    # Even to read, SQLite creates a log beside the file, unless a writer has or it is immutable.
    mode = "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"
    uri = f"{path.resolve().as_uri()}?{mode}"
    return _configured(create_engine(url, creator=lambda: sqlite3.connect(uri, uri=True)))


def upgraded(engine: Engine) -> Engine:
    """The store at the current revision. Of a read-only one, a temporary copy is migrated."""
    path = sqlite_file(engine.url)
    if not path or not _is_read_only(path):
        migrate(engine)
        return engine
    copy = sqlite3.connect("")
    with closing(engine.raw_connection()) as original:
        original.backup(copy)
    engine.dispose()
    engine = _configured(create_engine(engine.url, creator=lambda: copy, poolclass=StaticPool))
    migrate(engine)
    copy.execute("PRAGMA query_only = ON")
    return engine


def for_writing(engine: Engine) -> Engine:
    """The same engine, with transactions that queue for the write lock before they read."""
    return engine.execution_options(writes=True)


def stored_revision(engine: Engine, name: str) -> str | None:
    """The schema's revision; None for an empty database. Anyone else's is refused untouched."""
    with engine.connect() as connection:
        tables = set(inspect(connection).get_table_names())
        if not tables:
            return None
        if not {"alembic_version", "shops", "products", "links"} <= tables:
            raise InputError(f"{name} is a database, but not a Shelfbridge store")
        revision: str = connection.scalars(text("SELECT version_num FROM alembic_version")).one()
    if revision > REVISION:
        raise InputError(f"{name} was written by a newer Shelfbridge; upgrade to read it")
    return revision


def migrate(engine: Engine, revision: str = REVISION) -> None:
    from alembic import command
    from alembic.config import Config

    if engine.name == "sqlite":
        # With a write-ahead log, which the file remembers, a crawl does not block readers.
        engine.raw_connection().execute("PRAGMA journal_mode = WAL").close()
    with for_writing(engine).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)


def _connect_postgresql(url: URL) -> Engine:
    defaults = {"connect_timeout": str(_CONNECT_SECONDS), "client_encoding": "utf8"}
    url = url.set(drivername="postgresql+psycopg", query={**defaults, **url.query})
    try:
        engine = create_engine(url, paramstyle="format", pool_pre_ping=True)
    except ImportError as error:
        raise InputError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from error
    event.listen(engine, "begin", _begin_postgresql)
    return engine


def _is_read_only(path: Path) -> bool:
    return path.exists() and not all(os.access(p, os.W_OK) for p in (path, path.resolve().parent))


def _configured(engine: Engine) -> Engine:
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transactions would leave reads and schema changes outside them.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -65536")  # in KiB


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _begin_postgresql(connection: Connection) -> None:
    """As in SQLite: writers take turns, and a reader sees one moment throughout."""
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
