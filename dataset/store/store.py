"""The store's interface: shops, their products and their runs."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Self

import pandas as pd
from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.location import Location, store_location
from dataset.store import runs, schema
from dataset.store.connection import (
    connect,
    database_url,
    for_writing,
    migrate,
    public_name,
    sqlite_file,
    stored_revision,
)
from dataset.store.loading import load_catalogue
from dataset.store.saving import ensure_shop, save_catalogue, save_computed_links
from dataset.store.status import shop_status


class Store:
    """Shops by name. Each method is one transaction."""

    def __init__(self, location: Location = None, *, create: bool = False) -> None:
        url = database_url(store_location(location))
        self.name = public_name(url)
        missing = InputError(f"there is no store at {self.name}")
        if not create and (path := sqlite_file(url)) and not path.exists():
            raise missing
        self._engine = connect(url)
        try:
            with self._explained():
                revision = stored_revision(self._engine, self.name)
                if revision is None and not create:
                    raise missing
                if revision != schema.REVISION:
                    migrate(self._engine)
        except InputError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def load(self, shop: str, *, computed: bool = True) -> Catalogue:
        """The products that have not vanished; `computed` links are those of `replace_links`."""
        with self._reading() as connection:
            catalogue = load_catalogue(connection, self._shop_id(connection, shop), shop, computed)
        if not len(catalogue):
            raise InputError(f"the shop {shop!r} holds no products")
        return catalogue

    def shops(self) -> list[str]:
        with self._reading() as connection:
            return list(_shop_ids(connection))

    def status(self, shop: str | None = None) -> pd.DataFrame:
        """A row for the one shop, or for each."""
        with self._reading() as connection:
            ids = {shop: self._shop_id(connection, shop)} if shop else _shop_ids(connection)
            return pd.DataFrame({"shop": s} | shop_status(connection, i) for s, i in ids.items())

    def changes(self, shop: str) -> pd.DataFrame:
        """`id`, `title`, `change`, `old_price` and `new_price`, between the last two runs.

        A `change` is new, dropped, repriced or, if the last run finished without claiming to be
        the whole shop, absent: seen by the run before, not by this one, and kept.
        """
        with self._reading() as connection:
            return runs.changes(connection, self._shop_id(connection, shop))

    def sources(self, shop: str) -> list[str]:
        """The crawls and imports that the shop's present products come from, with their dates."""
        with self._reading() as connection:
            return runs.sources(connection, self._shop_id(connection, shop))

    def start_run(self, shop: str, source: str) -> int:
        """The number of a new run, or of the last one if it had this source and was cut short."""
        with self._writing() as connection:
            shop_id = ensure_shop(connection, _checked(shop))
            resumed = runs.resume(connection, shop_id, source)
            return resumed or runs.begin(connection, shop_id, source)

    def stored_in(self, run: int) -> dict[str, str]:
        """The URL of each product that a run has saved so far, by id."""
        product = schema.products.c
        shop_id = select(schema.runs.c.shop_id).filter_by(id=run).scalar_subquery()
        saved = select(product.id, product.url).filter_by(shop_id=shop_id, seen_in=run)
        with self._reading() as connection:
            return {row.id: row.url for row in connection.execute(saved)}

    def save(self, run: int, catalogue: Catalogue, columns: Collection[str] = COLUMNS) -> None:
        """Store one batch of a run. A product that is already there changes only in `columns`."""
        with self._writing() as connection:
            save_catalogue(connection, runs.touch(connection, run), run, catalogue, columns)

    def finish_run(
        self, run: int, state: runs.RunState, outcome: str = "", *, complete: bool = False
    ) -> None:
        """End a run. If it saw the `complete` shop, the products that it did not see vanish."""
        with self._writing() as connection:
            runs.finish(connection, run, state, outcome, complete=complete)

    def save_all(
        self,
        shop: str,
        source: str,
        parts: Iterable[tuple[Catalogue, Collection[str]]],
        *,
        complete: bool = False,
    ) -> None:
        """A whole run at once, or nothing. Each part names the columns that its source has."""
        with self._writing() as connection:
            shop_id = ensure_shop(connection, _checked(shop))
            run = runs.begin(connection, shop_id, source)
            for catalogue, columns in parts:
                save_catalogue(connection, shop_id, run, catalogue, columns)
            runs.finish(connection, run, runs.RunState.FINISHED, "", complete=complete)

    def replace_links(self, shop: str, links: pd.DataFrame) -> int:
        """Make `source`, `target`, `rank` and `kind` the shop's links of that kind.

        They outlast later crawls and imports. Returns how many were stored: a link from a product
        that the shop does not have is left out, and if all are, nothing changes.
        """
        with self._writing() as connection:
            return save_computed_links(connection, self._shop_id(connection, shop), links)

    def _shop_id(self, connection: Connection, shop: str) -> int:
        shop_ids = _shop_ids(connection)
        if shop not in shop_ids:
            known = ", ".join(shop_ids) or "none"
            raise InputError(f"{self.name} has no shop {shop!r} (its shops: {known})")
        return shop_ids[shop]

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
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise InputError(f"cannot use the store {self.name}: {cause}") from error


def _checked(shop: str) -> str:
    if not shop.strip():
        raise InputError("a shop needs a name")
    return shop


def _shop_ids(connection: Connection) -> dict[str, int]:
    return dict(sorted((row.name, row.id) for row in connection.execute(select(schema.shops))))
