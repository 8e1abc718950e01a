"""Links between two shops."""

import logging
from collections.abc import Mapping, Sequence

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment.categories import Selection, select
from recsys.core.parameters import configure
from recsys.core.recommender import Recommender
from recsys.matching import Matches, corrected, match, within
from recsys.methods import RECOMMENDERS
from recsys.methods.bridge import Bridge
from shelfbridge.api.feedback import verdicts_for
from shelfbridge.api.models import check_signals, with_models
from shelfbridge.api.orders import catalogue_choices
from shelfbridge.api.shops import Shops
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.defaults import DEFAULT_METHOD
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Linking")
def link(
    left: Source,
    right: Source,
    *,
    method: str = DEFAULT_METHOD,
    top: int | None = None,
    min_score: float | None = None,
    categories: Sequence[str] = (),
    feedback: Source | None = None,
    orders: Source | None = None,
    dates: str | None = None,
    encoder: str | None = None,
    ranker: PathLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    parameters: Mapping[str, object] | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Find which products of one shop go with which of another.

    Args:
        left: Our shop: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        right: The other shop, likewise.
        method: `bridge`, or one of the paper's methods.
        top: So many links for every left product. Without it, the method chooses the links.
        min_score: Leave out links that score less.
        categories: Only these categories, in each shop that has them.
        feedback: A corrections file of accepted and rejected links.
        orders: The left shop's order lines, whose purchases become its links.
        dates: `day-first`, `month-first` or `year-first`, for the dates in `orders`.
        encoder: The sentence encoder: a name on Hugging Face, a folder, or `none`.
        ranker: A file from `train`, in place of the shipped ranker.
        seed: The seed of every random choice.
        jobs: How many cores to use; by default, all.
        scheduler: The address of a Dask scheduler to run on.
        parameters: The method's parameters by name, as `{"beta": 0.5}`.
        columns: The header to read for a catalogue column, as `{"title": "Bezeichnung"}`.
        encoding: The files' text encoding, or one for each shop, as `utf-8,windows-1252`.
        out: A table file to write the result to.
        db: The store, as a path or URL.

    Returns:
        A row for each link: both ids and titles, `score`, `relation` and, from `bridge`, `reason`.

    Example:
        >>> links = shelfbridge.link("products_export.csv", "rival", top=5)
    """
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    path = checked_output(out, db, left, right, orders, feedback)
    methods = configure(RECOMMENDERS, [method], {"seed": seed, **(parameters or {})})
    if min_score is not None and methods[method].gives_probabilities and not 0 <= min_score <= 1:
        raise InputError(f"{method}'s scores are probabilities: give a least score from 0 to 1")
    chosen = columns if orders is None else catalogue_choices(columns)
    ours, theirs = Shops(
        [left, right], jobs=jobs, columns=chosen, encoding=encoding, db=db
    ).catalogues
    (verdicts,) = verdicts_for(feedback, ours, [theirs])
    ours, theirs = ours.published(), theirs.published()
    if orders is not None:
        from shelfbridge.api.purchases import with_order_links  # Numba is slow to import

        with workers(jobs):
            our_encoding = encoding.split(",")[0].strip()
            ours = with_order_links(
                ours, orders, columns=columns, dates=dates, encoding=our_encoding
            )
    parts = [
        _selected(*both)
        for both in zip((ours, theirs), select([ours, theirs], categories), strict=True)
    ]
    for shop in parts:
        check_signals(shop, methods[method], method)

    recommender = with_models(methods, encoder, ranker, jobs)[method]
    with workers(jobs):
        # The whole shops are matched, so that the verdicts are those of `match`.
        matches = match(ours, theirs, verdicts).among(*parts)
    with workers(jobs, scheduler):
        links = _links(recommender, matches, top, within(verdicts, *parts))
    if min_score is not None:
        links = links[links["score"] >= min_score].reset_index(drop=True)
    links = _with_titles(links, ours, theirs)
    if path:
        write_table(links, path)
    return links


def _selected(shop: Catalogue, selection: Selection) -> Catalogue:
    if not len(shop):
        raise InputError(f"{shop.name} has no published products")
    if not selection.description:
        return shop
    logger.info("%s", selection.description)
    return shop.subset(selection.products)


def _links(
    recommender: Recommender, matches: Matches, top: int | None, verdicts: pd.DataFrame
) -> pd.DataFrame:
    ours, theirs = matches.left, matches.right
    if isinstance(recommender, Bridge):
        recommender = recommender.model_copy(update={"matches": matches})
    # Spare links take the places of rejected ones.
    spare = max(verdicts["left_id"].value_counts(), default=0)
    links = recommender.rank(ours, theirs, top + spare) if top else recommender.choose(ours, theirs)
    if verdicts.empty and not (links["score"] > 0).any():
        raise InputError(
            f"this method finds nothing in common between {ours.name} and {theirs.name}"
        )
    if "relation" not in links:
        rows, columns = ours.rows_of(links["left_id"]), theirs.rows_of(links["right_id"])
        links = links.assign(relation=matches.relations(rows, columns))
    links = corrected(links, verdicts)
    if top:
        links = links.sort_values("left_id", kind="stable").groupby("left_id").head(top)
    return links.reset_index(drop=True)


def _with_titles(links: pd.DataFrame, ours: Catalogue, theirs: Catalogue) -> pd.DataFrame:
    titles = {
        f"{side}_title": shop.products["title"].array.take(shop.rows_of(links[f"{side}_id"]))
        for side, shop in (("left", ours), ("right", theirs))
    }
    return links.assign(**titles)
