"""What to stock: `mix` by type, and `gaps` by product."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment.caveats import gap_caveats, mix_caveats
from recsys.assortment.mix import mix_table
from recsys.assortment.prices import overlap_table, price_caveats, price_table
from recsys.assortment.rivals import merged_gaps
from recsys.assortment.segments import SPLITS, UNSPLIT
from recsys.assortment.tables import brand_table, cluster_table, only_ours_table, selected_pairs
from shelfbridge.api.shops import Shops
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)

_GAP_VIEWS = {"brands": brand_table, "clusters": cluster_table, "only-ours": only_ours_table}
_PRICE_VIEWS = {"overlap": overlap_table, "prices": price_table}


@working("Comparing the ranges")
def mix(
    ours: Source,
    *theirs: Source,
    by: str | None = None,
    top: int | None = None,
    categories: Sequence[str] = (),
    types: Source | None = None,
    feedback: Source | None = None,
    currency: str = "",
    rates: Mapping[str, float | str] | None = None,
    encoder: str | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Set our range beside each rival's, type by type.

    Args:
        ours: Our shop: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        *theirs: One or more rivals, likewise.
        by: Split each type by `price`, `colour`, `size`, `brand` or `gender`.
        top: Only the first rows.
        categories: Only the products of these categories or types.
        types: Corrected types, as for `classify`.
        currency: The currency of prices that name none.
        rates: The worth of other currencies in ours, as `{"EUR": 1.08}`.
        encoding: The text encoding of the shops' files, or one for each shop with commas between.
        feedback, encoder, jobs, columns, out, db: As for `link`.

    Returns:
        A row for each type and rival, the largest opening first: `type`, the counts `ours` and
        `theirs`, `score` (0 if it is no opening), `reason`, and both shops' shares and prices.
        `attrs["caveats"]` lists what could not be told.

    Example:
        >>> shelfbridge.mix("ours", "rival", by="price", top=10)["reason"]
    """
    if by is not None and by not in SPLITS:
        raise InputError(f"types cannot be split by {by!r}; choose from {', '.join(SPLITS)}")
    _check_top(top)
    sources = [ours, *theirs]
    path = checked_output(out, db, *sources, types, feedback)
    shops = Shops(
        sources, categories, types, feedback, currency, rates, encoder, jobs, columns, encoding, db
    )
    with workers(jobs):
        comparisons = shops.comparisons()
    split = SPLITS[by] if by else UNSPLIT
    table = mix_table(comparisons, split)[:top]
    return _delivered(table, (mix_caveats(c, split) for c in comparisons), path)


@working("Finding gaps")
def gaps(
    ours: Source,
    *theirs: Source,
    view: str = "products",
    top: int | None = None,
    categories: Sequence[str] = (),
    types: Source | None = None,
    feedback: Source | None = None,
    currency: str = "",
    rates: Mapping[str, float | str] | None = None,
    encoder: str | None = None,
    ranker: PathLike | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Rank the rivals' products that we should consider stocking.

    Args:
        view: `products`, `brands`, `clusters`, `only-ours`, `overlap` or `prices`.
        top: Only the first rows; in views other than `products`, for each rival.
        categories: Only the rows of these categories or types. The whole ranges are still compared.
        ranker: As for `link`.
        ours, *theirs, types, feedback, currency, rates, encoder, jobs, columns, encoding, out, db:
            As for `mix`.

    Returns:
        The view's table, best first, with each row's `score` and `rival`. `attrs["caveats"]`
        lists what could not be told.

    Example:
        >>> shelfbridge.gaps("ours", "rival", top=20)[["title", "reason"]]
    """
    if view not in (views := ["products", *_GAP_VIEWS, *_PRICE_VIEWS]):
        raise InputError(f"{view!r} is not a view; choose from {', '.join(views)}")
    _check_top(top)
    sources = [ours, *theirs]
    path = checked_output(out, db, *sources, types, feedback)
    shops = Shops(
        sources, categories, types, feedback, currency, rates, encoder, jobs, columns, encoding, db
    )
    if view in _PRICE_VIEWS:
        with workers(jobs):
            (our_part, *their_parts), matches = shops.selected, shops.matches()
        tables = [
            selected_pairs(_PRICE_VIEWS[view](found), found, our_part, their_part)
            for found, their_part in zip(matches, their_parts, strict=True)
        ]
        return _delivered(_stacked(tables, shops, top), map(price_caveats, matches), path)

    with workers(jobs):
        comparisons = shops.linked_comparisons(ranker)
        if view == "products":
            table = merged_gaps(comparisons)[:top]
        else:
            table = _stacked(map(_GAP_VIEWS[view], comparisons), shops, top)
    caveats = (gap_caveats(c, only_ours=view == "only-ours") for c in comparisons)
    return _delivered(table, caveats, path)


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")


def _stacked(tables: Iterable[pd.DataFrame], shops: Shops, top: int | None) -> pd.DataFrame:
    named = zip(tables, shops.published[1:], strict=True)
    return pd.concat([t[:top].assign(rival=rival.name) for t, rival in named], ignore_index=True)


def _delivered(
    table: pd.DataFrame, caveats: Iterable[Iterable[str]], path: Path | None
) -> pd.DataFrame:
    """The table, written if there is a path, with each rival's caveats logged and attached."""
    if path:
        write_table(table, path)
    table.attrs["caveats"] = list(dict.fromkeys(chain.from_iterable(caveats)))
    for caveat in table.attrs["caveats"]:
        logger.warning("%s", caveat)
    return table
