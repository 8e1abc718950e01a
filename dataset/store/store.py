"""The store's interface: shops, their products and their runs."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

import pandas as pd
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.errors import InputError
from dataset.location import Location, store_location
from dataset.store import history, runs, schema
from dataset.store.connection import (
    connect,
    database_url,
    for_writing,
    public_name,
    sqlite_file,
    stored_revision,
    upgraded,
)
from dataset.store.links import add_links, replace_computed_links
from dataset.store.loading import load_catalogue, not_vanished
from dataset.store.observing import open_snapshot
from dataset.store.saving import drop_unseen, ensure_shop, save_catalogue
from dataset.store.status import category_sizes, shop_status

MAX_DROPPED_SHARE = 0.5
"""An import that would drop more of a shop is more likely a file that was cut off or filtered."""


@dataclass(frozen=True)
class Imported:
    """What an import did, in products."""

    added: int
    changed: int
    dropped: int
    skipped_links: list[int]
    """For each table of links, how many start at no product of the shop."""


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
                    self._engine = upgraded(self._engine)
        except InputError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def load(self, shop: str, *, computed: bool = True, ids: pd.Series | None = None) -> Catalogue:
        """The products that have not vanished, or else those of `ids`, vanished or not.

        `computed` links are those of `replace_links`.
        """
        with self._reading() as connection:
            shop_id = self._shop_id(connection, shop)
            catalogue = load_catalogue(connection, shop_id, shop, computed, ids)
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

    def categories(self, shop: str) -> pd.DataFrame:
        """Each `category` with its number of `products`, the largest first."""
        with self._reading() as connection:
            return category_sizes(connection, self._shop_id(connection, shop))

    def dates(self, shop: str) -> list[date]:
        """The date of each of the shop's snapshots, in order."""
        with self._reading() as connection:
            return [
                s.date for s in history.snapshots_of(connection, self._shop_id(connection, shop))
            ]

    def observations(self, shop: str, since: date | None = None) -> pd.DataFrame:
        """All that was seen to change after `since`, in order: the history of each price too."""
        with self._reading() as connection:
            period = history.between(connection, self._shop_id(connection, shop), since, None)
            return history.load_observations(connection, period)

    def changes(
        self, shop: str, since: date | None = None, until: date | None = None
    ) -> pd.DataFrame:
        """The events after `since` and up to `until`, in order."""
        with self._reading() as connection:
            period = history.between(connection, self._shop_id(connection, shop), since, until)
            return history.events(connection, period)

    def last_changes(self, shop: str) -> pd.DataFrame:
        """The events of the last run, and the products that were absent from it but are kept."""
        with self._reading() as connection:
            shop_id = self._shop_id(connection, shop)
            events = history.events(connection, history.of_last_run(connection, shop_id))
            changes = pd.concat([events, history.absent_products(connection, shop_id)])
        return changes.sort_values(["change", "id"], kind="stable", ignore_index=True)

    def sources(self, shop: str) -> list[str]:
        """The crawls and imports that the shop's present products come from, with their dates."""
        with self._reading() as connection:
            return runs.sources(connection, self._shop_id(connection, shop))

    def resumable_run(self, shop: str, source: str, max_age: timedelta) -> int | None:
        """The run that `start_run` would reopen."""
        with self._reading() as connection:
            shop_id = _shop_ids(connection).get(shop)
            return shop_id and runs.resumable(connection, shop_id, source, max_age)

    def start_run(self, shop: str, source: str, max_age: timedelta = runs.RESUME_WITHIN) -> int:
        """The number of a new run, or of the last one if it had this source and was cut short."""
        with self._writing() as connection:
            shop_id = ensure_shop(connection, _checked(shop))
            if run := runs.resumable(connection, shop_id, source, max_age):
                runs.touch(connection, run, state=runs.RunState.RUNNING.value, outcome=None)
            return run or runs.begin(connection, shop_id, source)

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
            runs.touch(connection, run)
            save_catalogue(connection, open_snapshot(connection, run), catalogue, columns)

    def finish_run(
        self,
        run: int,
        state: runs.RunState,
        outcome: str = "",
        *,
        complete: bool = False,
        gone: Collection[str] | None = None,
    ) -> None:
        """End a run. Of the products that it did not see, those that are `gone` vanish.

        If it does not say which, all do, provided that it saw the `complete` shop.
        """
        with self._writing() as connection:
            if gone or (complete and gone is None):
                drop_unseen(connection, run, only=gone)
            runs.finish(connection, run, state, outcome, complete=complete)

    def save_all(
        self,
        shop: str,
        source: str,
        parts: Iterable[tuple[Catalogue, Collection[str]]],
        *,
        links: Sequence[pd.DataFrame] = (),
        complete: bool = False,
        force: bool = False,
        at: date | None = None,
    ) -> Imported:
        """A whole run at once, or nothing. Each part names the columns that its source has.

        `links` are added to the stored ones. `force` lets a `complete` run drop most of the shop.
        """
        with self._writing() as connection:
            shop_id = ensure_shop(connection, _checked(shop))
            held = connection.scalars(select(func.count()).where(not_vanished(shop_id))).one()
            run = runs.begin(connection, shop_id, source)
            saved = [
                save_catalogue(connection, open_snapshot(connection, run, at), *part, not complete)
                for part in parts
            ]
            dropped = drop_unseen(connection, run, at) if complete else 0
            if dropped > MAX_DROPPED_SHARE * held and not force:
                raise InputError(
                    f"this would drop {dropped:,} of the {held:,} products of {shop}, so nothing "
                    "was imported; if the files really are the whole shop, add --force"
                )
            linked = [add_links(connection, shop_id, table) for table in links]
            runs.finish(connection, run, runs.RunState.FINISHED, "", complete=complete)
        changed = {i for part in saved for i in part.changed}.union(*(ids for ids, _ in linked))
        also_added = sum(int(part.added.isin(changed).sum()) for part in saved)
        added = sum(len(part.added) for part in saved)
        return Imported(added, len(changed) - also_added, dropped, [n for _, n in linked])

    def replace_links(self, shop: str, links: pd.DataFrame) -> int:
        """Make `source`, `target`, `rank` and `kind` the shop's links of that kind.

        They outlast later crawls and imports. Returns how many were stored: a link from a product
        that the shop does not have is left out, and if all are, nothing changes.
        """
        with self._writing() as connection:
            return replace_computed_links(connection, self._shop_id(connection, shop), links)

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
