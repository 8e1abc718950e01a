from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self

import pandas as pd
from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import DatabaseError

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.location import Location, store_location
from dataset.store.connection import connect, database_path, for_writing, migrate
from dataset.store.loading import load_catalogue
from dataset.store.saving import ensure_shop, save_catalogue
from dataset.store.schema import products, runs, shops
from dataset.store.status import shop_status

FINISHED = "finished"


class Store:
    """Shops by name. Each method is one transaction."""

    def __init__(self, location: Location = None, *, create: bool = False) -> None:
        self.path = database_path(store_location(location))
        if not create and not self.path.exists():
            raise InputError(f"there is no store at {self.path}")
        self._engine = connect(self.path)
        with self._explained():
            migrate(self._engine, str(self.path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def load(self, shop: str) -> Catalogue:
        with self._reading() as connection:
            shop_ids = _shop_ids(connection)
            if shop not in shop_ids:
                known = ", ".join(shop_ids) or "none"
                raise InputError(f"{self.path} has no shop {shop!r} (its shops: {known})")
            if not connection.scalar(select(products.c.id).filter_by(shop_id=shop_ids[shop])):
                raise InputError(f"the shop {shop!r} holds no products")
            return load_catalogue(connection, shop_ids[shop], shop)

    def status(self) -> pd.DataFrame:
        with self._reading() as connection:
            shop_ids = _shop_ids(connection).items()
            return pd.DataFrame({"shop": name} | shop_status(connection, i) for name, i in shop_ids)

    def start_run(self, shop: str, source: str) -> int:
        """Note that a crawl has begun, and return the number of its run."""
        with self._writing() as connection:
            return _start_run(connection, ensure_shop(connection, _checked(shop)), source)

    def save(self, run: int, catalogue: Catalogue) -> None:
        """Store one batch of a run's products."""
        with self._writing() as connection:
            _save(connection, run, catalogue, COLUMNS)

    def finish_run(self, run: int, outcome: str) -> None:
        with self._writing() as connection:
            _finish_run(connection, run, outcome)

    def save_all(
        self, shop: str, source: str, parts: Iterable[tuple[Catalogue, Collection[str]]]
    ) -> None:
        """A whole run at once, or nothing. Each part names the columns that its source stated."""
        with self._writing() as connection:
            run = _start_run(connection, ensure_shop(connection, _checked(shop)), source)
            for catalogue, columns in parts:
                _save(connection, run, catalogue, columns)
            _finish_run(connection, run, FINISHED)

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._explained(), for_writing(self._engine).begin() as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            raise InputError(f"cannot use the store {self.path}: {error.orig}") from error


def _checked(shop: str) -> str:
    if not shop.strip():
        raise InputError("a shop needs a name")
    return shop


def _shop_ids(connection: Connection) -> dict[str, int]:
    return {row.name: row.id for row in connection.execute(select(shops).order_by(shops.c.name))}


def _start_run(connection: Connection, shop_id: int, source: str) -> int:
    started = insert(runs).values(
        shop_id=shop_id, source=source, started_at=datetime.now(UTC), products=0
    )
    return connection.scalars(started.returning(runs.c.id)).one()


def _save(connection: Connection, run: int, catalogue: Catalogue, columns: Collection[str]) -> None:
    counted = update(runs).filter_by(id=run).values(products=runs.c.products + len(catalogue))
    shop_id = connection.scalars(counted.returning(runs.c.shop_id)).one()
    save_catalogue(connection, shop_id, catalogue, columns)


def _finish_run(connection: Connection, run: int, outcome: str) -> None:
    connection.execute(
        update(runs).filter_by(id=run).values(finished_at=datetime.now(UTC), outcome=outcome)
    )
