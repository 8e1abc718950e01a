"""What to stock: `gaps` as a table, and `report` as a page."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_bytes, write_table
from dataset.location import Location
from recsys.assortment.categories import in_categories
from recsys.assortment.caveats import caveats
from recsys.assortment.comparison import Comparison
from recsys.assortment.rivals import merged_gaps
from recsys.assortment.tables import VIEWS
from recsys.methods.bridge import Bridge
from shelfbridge.api.feedback import verdicts_for
from shelfbridge.api.linking import check_signals
from shelfbridge.api.models import with_models
from shelfbridge.api.sources import PathLike, Source, changes_of, checked_output, load
from shelfbridge.output.report.page import report_page
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Finding gaps")
def gaps(
    ours: Source,
    *theirs: Source,
    view: str = "products",
    top: int | None = None,
    categories: Sequence[str] = (),
    feedback: Source | None = None,
    currency: str = "",
    encoder: str | None = None,
    ranker: PathLike | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Rank the rivals' products that we should consider stocking.

    Args:
        ours: Our shop: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        *theirs: One or more rivals, likewise.
        view: `products`, `brands`, `clusters`, `only-ours`, `overlap` or `prices`.
        top: Only the first rows; in views other than `products`, for each rival.
        categories: Only the rows of these categories. The whole ranges are still compared.
        currency: The currency of prices that name none.
        feedback, encoder, ranker, jobs, columns, out, db: As for `link`.

    Returns:
        The view's table, best first, with each row's `score` and `rival`.

    Example:
        >>> shelfbridge.gaps("ours", "rival", top=20)[["title", "reason"]]
    """
    if view not in VIEWS:
        raise InputError(f"{view!r} is not a view; choose from {', '.join(VIEWS)}")
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    path = checked_output(out, db, ours, *theirs, feedback)
    job = _Job(categories, feedback, currency, encoder, ranker, jobs, columns, db)
    comparisons = job.compare(ours, theirs)
    for caveat in dict.fromkeys(c for comparison in comparisons for c in caveats(comparison)):
        logger.info("%s", caveat)

    tables = [VIEWS[view](c).assign(rival=c.theirs.shop.name) for c in comparisons]
    if view == "products":
        table = merged_gaps(tables, [comparison.theirs.shop for comparison in comparisons])[:top]
    else:
        table = pd.concat([table[:top] for table in tables], ignore_index=True)
    if path:
        write_table(table, path)
    return table


@working("Writing the report")
def report(
    ours: Source,
    *theirs: Source,
    out: PathLike,
    categories: Sequence[str] = (),
    feedback: Source | None = None,
    currency: str = "",
    note: str = "",
    encoder: str | None = None,
    ranker: PathLike | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Write the comparison as one self-contained HTML page.

    Args:
        out: The `.html` file to write.
        note: A line for the top of the page.
        ours, *theirs, categories, feedback, currency, encoder, ranker, jobs, columns, db: As for
            `gaps`.

    Returns:
        A row for each rival, with the numbers of `gaps`, `only_ours` and `overlap`.

    Example:
        >>> shelfbridge.report("ours", "rival", out="report.html")
    """
    path = Path(out).expanduser()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: the report must be a file whose name ends in .html")
    job = _Job(categories, feedback, currency, encoder, ranker, jobs, columns, db)
    comparisons = job.compare(ours, theirs)
    page, summary = report_page(comparisons, [changes_of(rival, db) for rival in theirs], note)
    write_bytes(page.encode(), path)
    return summary


@dataclass(frozen=True)
class _Job:
    categories: Sequence[str]
    feedback: Source | None
    currency: str
    encoder: str | None
    ranker: PathLike | None
    jobs: int | None
    columns: ColumnMapping | None
    db: Location

    def compare(self, ours: Source, theirs: Sequence[Source]) -> list[Comparison]:
        if not theirs:
            raise InputError("name at least one rival to compare with")
        with workers(self.jobs):
            our_shop = self._load(ours, "our shop")
            rivals = _named_apart([self._load(source, "the rival") for source in theirs])
        verdicts = verdicts_for(self.feedback, our_shop, rivals)
        our_part, *their_parts = in_categories([our_shop, *rivals], self.categories)
        bridge = with_models({"bridge": Bridge()}, self.encoder, self.ranker, self.jobs)["bridge"]
        with workers(self.jobs):
            return [
                Comparison.of(bridge.score(our_shop, rival), judged, (our_part, their_part))
                for rival, judged, their_part in zip(rivals, verdicts, their_parts, strict=True)
            ]

    def _load(self, source: Source, frame_name: str) -> Catalogue:
        shop = load(source, self.db, frame_name, self.columns)
        check_signals(shop, Bridge(), "a comparison")
        currencies = shop.products["currency"].replace("", self.currency.upper())
        return replace(shop, products=shop.products.assign(currency=currencies))


def _named_apart(rivals: list[Catalogue]) -> list[Catalogue]:
    names = [rival.name for rival in rivals]
    return [
        replace(rival, name=f"{rival.name} {number}") if names.count(rival.name) > 1 else rival
        for number, rival in enumerate(rivals, start=1)
    ]
