"""Opening a database and bringing it to the current schema."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError

from dataset.errors import InputError
from dataset.store.schema import REVISION

_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK_WAIT_SECONDS = 60


def database_path(location: str) -> Path:
    if "://" not in location:
        return Path(location).expanduser()
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise InputError("the store's URL cannot be parsed") from error
    if url.get_backend_name() != "sqlite" or not url.database:
        raise InputError(f"the store must be an SQLite file, not {url.render_as_string()}")
    return Path(url.database)


def connect(path: Path) -> Engine:
    path.parent.mkdir(parents=True, exist_ok=True)
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def for_writing(engine: Engine) -> Engine:
    """The same engine, with transactions that queue for the write lock before they read."""
    return engine.execution_options(writes=True)


def migrate(engine: Engine, name: str) -> None:
    with engine.connect() as connection:
        if _revision(connection, name) == REVISION:
            return

    from alembic import command
    from alembic.config import Config

    # With a write-ahead log, which the file remembers, a crawl does not block readers.
    engine.raw_connection().execute("PRAGMA journal_mode = WAL").close()
    with for_writing(engine).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, REVISION)


def _revision(connection: Connection, name: str) -> str | None:
    """The schema's revision; None for an empty database. Anyone else's is refused untouched."""
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None
    if not {"alembic_version", "shops", "products", "links"} <= tables:
        raise InputError(f"{name} is a database, but not a Shelfbridge store")
    revision: str = connection.scalars(text("SELECT version_num FROM alembic_version")).one()
    if revision > REVISION:
        raise InputError(f"{name} was written by a newer Shelfbridge; upgrade to read it")
    return revision


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transactions would leave reads and schema changes outside them.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
