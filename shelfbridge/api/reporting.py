"""The comparison as one page."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.days import today
from dataset.errors import InputError
from dataset.io.corrections import read_verdicts
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_bytes
from dataset.location import Location
from shelfbridge.api.dates import DateLike, as_date
from shelfbridge.api.shops import Shops
from shelfbridge.api.sources import PathLike, Source, as_input, is_stored, open_store
from shelfbridge.output.report.contents import Contents, History
from shelfbridge.output.report.data import ReportData
from shelfbridge.output.report.page import report_page
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)

_DEFAULT_PERIOD = timedelta(weeks=1)
_HISTORY_SHOWN = timedelta(weeks=26)
_EARLIEST = date(1970, 1, 1)


@working("Writing the report")
def report(
    ours: Source,
    *theirs: Source,
    out: PathLike,
    since: DateLike | None = None,
    categories: Sequence[str] = (),
    types: Source | None = None,
    feedback: Source | None = None,
    currency: str = "",
    rates: Mapping[str, float | str] | None = None,
    note: str = "",
    encoder: str | None = None,
    ranker: PathLike | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Write the comparison as one self-contained HTML page.

    Args:
        out: The `.html` file to write.
        since: The page opens on the rivals' changes after this day: a date, or an age such as
            `"4w"`. By default it is a week before their latest crawl or import.
        note: A line for the top of the page.
        ours, *theirs, categories, types, feedback, currency, rates, encoder, ranker, jobs,
            columns, encoding, db: As for `gaps`.

    Returns:
        A row for each rival, with the numbers of `gaps`, `only_ours` and `overlap`.
        `attrs["caveats"]` lists what could not be told.

    Example:
        >>> shelfbridge.report("ours", "rival", since="4w", out="report.html")
    """
    path = Path(out).expanduser()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: the report must be a file whose name ends in .html")
    day = as_date(since, "--since")
    if day and day > today():
        raise InputError(f"--since {day} is in the future")
    sources = [ours, *theirs]
    categories = [categories] if isinstance(categories, str) else categories
    shops = Shops(
        sources, categories, types, feedback, currency, rates, encoder, jobs, columns, encoding, db
    )
    with workers(jobs):
        comparisons = shops.linked_comparisons(ranker)
    stored = [str(source) if is_stored(source, db) else None for source in sources]
    day, start = _period(stored, day, db)
    histories = [
        _history(name, shop, start, db) if name and start else None
        for name, shop in zip(stored, shops.published, strict=True)
    ]
    contents = Contents(comparisons, histories, _corrections(shops), day, start, categories, note)
    with workers(jobs):
        data = ReportData(contents)
    write_bytes(report_page(contents, data).encode(), path)

    summary = data.summary()
    summary.attrs["caveats"] = data.caveats
    for caveat in summary.attrs["caveats"]:
        logger.warning("%s", caveat)
    return summary


def _period(
    stored: Sequence[str | None], since: date | None, db: Location
) -> tuple[date | None, date | None]:
    """`since` or its default, and the Sunday after which the page holds whole weeks of history."""
    watched = [shop for shop in stored[1:] if shop] or [shop for shop in stored if shop]
    if not watched:
        return None, None
    with open_store(db) as store:
        latest = max(store.dates(shop)[-1] for shop in watched)
    since = since or latest - _DEFAULT_PERIOD
    start = max(min(since, latest - _HISTORY_SHOWN), _EARLIEST)
    return since, start - timedelta(start.isoweekday() % 7)


def _history(shop: str, published: Catalogue, start: date, db: Location) -> History:
    with open_store(db) as store:
        dates, events = store.dates(shop), store.changes(shop, start)
        dropped = events["id"][~events["id"].isin(published.ids)].drop_duplicates()
        first = max((day for day in dates if day <= start), default=dates[0])
        return History(
            sorted({day for day in dates if day >= first}),
            events,
            store.observations(shop, start),
            store.load(shop, ids=dropped) if len(dropped) else published.take(np.arange(0)),
        )


def _corrections(shops: Shops) -> pd.DataFrame:
    """The rows of no use today as they are, and then the others with today's names and titles."""
    ours, *rivals = shops.published
    rows = read_verdicts(None if shops.feedback is None else as_input(shops.feedback, "utf-8"))

    def named(side: str, shop: Catalogue, verdicts: pd.DataFrame) -> dict[str, Any]:
        titles = shop.products["title"].array.take(shop.rows_of(verdicts[f"{side}_id"]))
        return {f"{side}_shop": shop.name, f"{side}_title": titles}

    used = pd.concat(
        verdicts.assign(**named("left", ours, verdicts), **named("right", rival, verdicts))
        for verdicts, rival in zip(shops.verdicts, rivals, strict=True)
    )
    last = rows.drop_duplicates(["left_shop", "right_shop", "left_id", "right_id"], keep="last")
    unused = last[~last.index.isin(used.index)]
    return pd.concat([unused.assign(isUnused=True), used.assign(isUnused=False)])
