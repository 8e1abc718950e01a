"""Crawls and imports: how each began and ended."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from dataset.store.loading import not_vanished
from dataset.store.schema import products, runs, snapshots

RESUME_WITHIN = timedelta(days=7)
"""What an older run saved is too stale to stand in for a new download."""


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


def resumable(connection: Connection, shop_id: int, source: str, max_age: timedelta) -> int | None:
    """The shop's last run, if it was of this source, began within `max_age` and was cut short."""
    for last in last_runs(connection, shop_id)[:1]:
        cut_short = not last.complete and not RunState(last.state).reached_end
        recent = datetime.now(UTC) - in_utc(last.started_at) < max_age
        if last.source == source and cut_short and recent:
            return int(last.id)
    return None


def touch(connection: Connection, run: int, **values: object) -> None:
    """Note that the run was active just now."""
    touched = update(runs).filter_by(id=run).values(updated_at=datetime.now(UTC), **values)
    connection.execute(touched)


def finish(
    connection: Connection, run: int, state: RunState, outcome: str, *, complete: bool
) -> None:
    touch(connection, run, state=state.value, outcome=outcome or state.value, complete=complete)


def sources(connection: Connection, shop_id: int) -> list[str]:
    """Each run that the shop's present products and links come from, with its days."""
    saving = set(
        connection.scalars(select(products.c.seen_in).distinct().where(not_vanished(shop_id)))
    )
    since = select(runs).filter_by(shop_id=shop_id).where(runs.c.id >= min(saving, default=0))
    lines = []
    for run in connection.execute(since.order_by("id")):
        dates = connection.scalars(select(snapshots.c.date).filter_by(run_id=run.id)).all()
        only_added_links = not dates and run.state == RunState.FINISHED
        if run.id in saving or only_added_links:
            dates = dates or [in_utc(run.started_at).astimezone().date()]
            days = dict.fromkeys(map(str, (min(dates), max(dates))))
            lines.append(f"{run.source}, {' to '.join(days)}")
    return list(dict.fromkeys(lines))


def in_utc(moment: datetime) -> datetime:
    """SQLite gives back the UTC time that it was given, but without its zone."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
