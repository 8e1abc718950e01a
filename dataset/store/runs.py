"""Crawls and imports: how each began and ended, and what the last one changed."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import Any

import pandas as pd
import pyarrow as pa
from sqlalchemy import ColumnElement, Connection, Row, Select, case, false, insert, select, update

from dataset.store.bulk import fetch
from dataset.store.loading import on_sale
from dataset.store.schema import products, runs

RESUME_WITHIN = timedelta(days=7)
"""What an older run saved is too stale to stand in for a new download."""

CHANGES = ("new", "dropped", "repriced", "absent")


class RunState(StrEnum):
    RUNNING = auto()
    """Or killed before it could record anything else."""
    FINISHED = auto()
    DEGRADED = auto()
    """It reached the end, but a field had gone missing from the shop's pages."""
    INTERRUPTED = auto()
    """By the user, or by a limit that the user set."""
    FAILED = auto()

    @property
    def reached_end(self) -> bool:
        """Any other run can be resumed."""
        return self in (RunState.FINISHED, RunState.DEGRADED)

    @property
    def is_failure(self) -> bool:
        return self in (RunState.DEGRADED, RunState.FAILED)


def last_runs(connection: Connection, shop_id: int) -> list[Row[Any]]:
    """The shop's last two runs, the newest first."""
    newest_first = select(runs).filter_by(shop_id=shop_id).order_by(runs.c.id.desc())
    return list(connection.execute(newest_first.limit(2)))


def begin(connection: Connection, shop_id: int, source: str) -> int:
    now = datetime.now(UTC)
    started = insert(runs).values(
        shop_id=shop_id, source=source, started_at=now, updated_at=now, complete=False
    )
    return connection.scalars(started.returning(runs.c.id)).one()


def resume(connection: Connection, shop_id: int, source: str) -> int | None:
    """The shop's last run, reopened, if it was of this source and was lately cut short."""
    for last in last_runs(connection, shop_id)[:1]:
        cut_short = not last.complete and not RunState(last.state).reached_end
        recent = datetime.now(UTC) - in_utc(last.updated_at) < RESUME_WITHIN
        if last.source == source and cut_short and recent:
            touch(connection, last.id, state=RunState.RUNNING.value, outcome=None)
            return int(last.id)
    return None


def touch(connection: Connection, run: int, **values: object) -> int:
    """Note that the run was active just now, and return its shop's id."""
    touched = update(runs).filter_by(id=run).values(updated_at=datetime.now(UTC), **values)
    return connection.scalars(touched.returning(runs.c.shop_id)).one()


def finish(
    connection: Connection, run: int, state: RunState, outcome: str, *, complete: bool
) -> None:
    shop_id = touch(
        connection, run, state=state.value, outcome=outcome or state.value, complete=complete
    )
    seen = select(products.c.id).filter_by(shop_id=shop_id, seen_in=run)
    # A run that found nothing says more about the run than about the shop.
    if complete and connection.scalar(seen.limit(1)):
        unseen = update(products).where(on_sale(shop_id), products.c.seen_in < run)
        connection.execute(unseen.values(vanished_in=run))


def changes_query(connection: Connection, shop_id: int) -> Select[Any]:
    """The products that differ between the shop's last two runs; none after its first."""
    latest, *earlier = last_runs(connection, shop_id)
    product = products.c
    seen = product.seen_in == latest.id
    absent: ColumnElement[bool] = false()
    if earlier and RunState(latest.state).reached_end:
        absent = (product.seen_in == earlier[0].id) & product.vanished_in.is_(None)
    change = case(
        (product.appeared_in == latest.id, "new"),
        (product.vanished_in == latest.id, "dropped"),
        (seen & (product.price != product.previous_price), "repriced"),
        (absent, "absent"),
    )
    return select(
        product.id,
        product.title,
        change.label("change"),
        case((~seen, product.price), (change != "new", product.previous_price)).label("old_price"),
        case((seen, product.price)).label("new_price"),
    ).where(product.shop_id == shop_id, change.is_not(None) if earlier else false())


def changes(connection: Connection, shop_id: int) -> pd.DataFrame:
    changed: pd.DataFrame = pa.table(
        fetch(connection, changes_query(connection, shop_id))
    ).to_pandas()
    prices = dict.fromkeys(["old_price", "new_price"], "Float64")
    return changed.astype(prices).sort_values(["change", "id"], ignore_index=True)


def sources(connection: Connection, shop_id: int) -> list[str]:
    """Each run that the shop's present products come from, with the days on which it ran."""
    contributing = select(products.c.seen_in).where(on_sale(shop_id)).distinct()
    lines = []
    for run in connection.execute(select(runs).where(runs.c.id.in_(contributing)).order_by("id")):
        days = dict.fromkeys(f"{in_utc(t):%Y-%m-%d}" for t in (run.started_at, run.updated_at))
        lines.append(f"{run.source}, {' to '.join(days)}")
    return list(dict.fromkeys(lines))


def in_utc(moment: datetime) -> datetime:
    """SQLite gives back the UTC time that it was given, but without its zone."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
