"""What a stored shop changed between two dates."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import pandas as pd

from dataset.changes import GROUPINGS, rolled_up
from dataset.errors import InputError
from dataset.io.writing import write_bytes, write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.dates import DateLike, as_date
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Reading the history")
def changes(
    shop: str,
    *,
    since: DateLike | None = None,
    until: DateLike | None = None,
    by: Sequence[str] = (),
    ours: Source | None = None,
    feedback: Source | None = None,
    currency: str = "",
    rates: Mapping[str, float | str] | None = None,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """List a stored shop's launches, drops, price moves, sell-outs and restocks.

    Args:
        shop: The shop's name in the store.
        since: Only after this day: a date, or an age such as `"7d"` or `"4w"`.
        until: Only up to this day, and on it.
        by: `"week"`, `"category"` or both, to count the events instead of listing them.
        ours: Our shop, file or DataFrame. Only the products that we sell too are kept, with
            `our_id`, `our_price` and the share by which their new price is an `undercut`.
        feedback, currency, rates: As for `match`, with `ours`.
        out: A table file to write, as for `export`, or a `.md` file for a short digest.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each event, the oldest first, with its `date`, `id`, `variant_id`, `change`,
        `old_price` and `new_price`. With `by`, the numbers of products for each group.

    Example:
        >>> shelfbridge.changes("theirs", since="4w", by=["week", "category"])
    """
    start, end = as_date(since, "--since"), as_date(until, "--until")
    if start and end and start >= end:
        raise InputError(f"no day is after {start} and up to {end}; --since leaves out its own day")
    if ours is None and (feedback is not None or currency or rates):
        raise InputError("--feedback, --currency and --rate are for the comparison with --ours")
    groupings = _groupings(by)
    is_digest = out is not None and Path(out).suffix.lower() == ".md"
    path = Path(out).expanduser() if out and is_digest else checked_output(out, db, ours, feedback)
    with Store(db) as store:
        events, dates = store.changes(shop, start, end), store.dates(shop)
    if events.empty:
        _explain_emptiness(shop, dates, start, end)
    if ours is not None:
        from shelfbridge.api.undercutting import shared_events  # the matcher is slow to import

        events = shared_events(events, shop, ours, feedback, currency, rates, db)

    table = rolled_up(events, groupings) if groupings else events
    if path and is_digest:
        from shelfbridge.output.digest.page import digest  # a table needs no templates

        write_bytes(digest(shop, events, dates, start, end).encode(), path)
    elif path:
        write_table(table, path)
    return table


def _groupings(by: Sequence[str]) -> list[str]:
    given = [by] if isinstance(by, str) else by
    names = list(dict.fromkeys(name.strip() for item in given for name in item.split(",")))
    if unknown := set(names) - set(GROUPINGS):
        raise InputError(f"changes are counted by {' or '.join(GROUPINGS)}, not {min(unknown)!r}")
    return names


def _explain_emptiness(
    shop: str, dates: list[date], since: date | None, until: date | None
) -> None:
    """A shop that nobody looked at is not a shop that stood still."""
    if len(dates) < 2:
        logger.warning("Changes show from the second crawl or import of %s on.", shop)
    elif not any((since or date.min) < day <= (until or date.max) for day in dates):
        logger.warning(
            "%s was not crawled or imported in this period, but from %s to %s.",
            shop,
            dates[0],
            dates[-1],
        )
