"""Links between two shops."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache, partial

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment.categories import Selection, select
from recsys.core.parallel import Stage
from recsys.core.recommender import Recommender
from recsys.matching import SAME, Matches, corrected, match, within
from recsys.methods.bridge import Bridge
from recsys.methods.kinds import KindLinker
from shelfbridge.api.feedback import verdicts_for
from shelfbridge.api.link_kinds import Kind
from shelfbridge.api.link_shops import in_stock, itself, two_shops
from shelfbridge.api.methods import MethodLike, recommender_of
from shelfbridge.api.models import check_signals, with_models
from shelfbridge.api.orders import catalogue_choices
from shelfbridge.api.sources import PathLike, Source, checked_output, published_range
from shelfbridge.api.storefront import open_storefront
from shelfbridge.api.type_corrections import type_corrections
from shelfbridge.defaults import DEFAULT_METHOD
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Linking")
def link(
    left: Source,
    right: Source,
    *,
    method: MethodLike = DEFAULT_METHOD,
    kind: str | None = None,
    top: int | None = None,
    min_score: float | None = None,
    categories: Sequence[str] = (),
    types: Source | None = None,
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
    format: str | None = None,
    catalogue: Source | None = None,
    sold_out: bool = False,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Find which products of one shop go with which of another.

    Args:
        left: Our shop: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        right: The other shop, likewise; or ours again, for links within it.
        method: `bridge`, another method's name, or an object of yours with `score(left, right)`.
        kind: `complement` for add-ons alone, or `substitute` for alternatives alone.
        top: So many links for every left product. Without it, the method chooses the links.
        min_score: Leave out links that score less.
        categories: Only these categories, in each shop that has them.
        types: With `kind`, corrected types, as for `classify`.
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
        format: `shopify` or `woocommerce`, to get the rows that the platform imports instead.
        catalogue: For `format`, the platform's CSV export of our products, if `left` is not that.
        sold_out: With `format`, or within one shop, also offer products that are sold out.
        out: A table file to write the result to.
        db: The store, as a path or URL.

    Returns:
        A row for each link: both ids and titles, `score`, `relation` and, from `bridge`, `reason`.

    Example:
        >>> links = shelfbridge.link("products_export.csv", "rival", top=5)
        >>> add_ons = shelfbridge.link("ours", "ours", kind="complement", orders="orders.csv")
    """
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    if dates is not None and orders is None:
        raise InputError("--dates goes with --orders")
    path = checked_output(out, db, left, right, orders, feedback, types, catalogue)
    wanted, parameters = Kind.of(kind, method, types, parameters or {})
    name, recommender = recommender_of(method, seed, parameters)
    if min_score is not None and recommender.gives_probabilities and not 0 <= min_score <= 1:
        raise InputError(f"give a least score from 0 to 1, the range of {name}'s scores")

    chosen = columns if orders is None else catalogue_choices(columns)
    ours, theirs = two_shops(left, right, chosen, encoding, db, jobs)
    is_one_shop = ours is theirs
    storefront = open_storefront(
        format, left, right, catalogue=catalogue, encoding=encoding, out=path, db=db,
        sold_out=sold_out and (format is not None or not is_one_shop),
    )  # fmt: skip
    (verdicts,) = verdicts_for(feedback, ours, [theirs])
    corrections = type_corrections(types, [ours] if is_one_shop else [ours, theirs])
    ours = published_range(ours)
    if orders is not None:
        from shelfbridge.api.purchases import with_order_links  # Numba is slow to import

        our_encoding = encoding.split(",")[0].strip()
        with workers(jobs):
            ours = with_order_links(
                ours, orders, columns=columns, dates=dates, encoding=our_encoding,
                for_kind=bool(wanted),
            )  # fmt: skip
    theirs = ours if is_one_shop else published_range(theirs)

    selections, for_add_ons = select([ours, theirs], categories), kind == "complement"
    pages = _selected(ours, selections[0])
    # An add-on is of another category than its product.
    offered = theirs if for_add_ons else _selected(theirs, selections[1])
    if storefront:
        offered = storefront.offered(offered)
    elif is_one_shop and not sold_out:
        offered = in_stock(offered)
    for shop in (pages, offered):
        check_signals(shop, recommender, name)
    if wanted:
        wanted.check_links(ours, theirs)

    linker: Recommender | KindLinker = with_models({name: recommender}, encoder, ranker, jobs)[name]
    # The whole shops are matched, so that the verdicts are those of `match`.
    matches = cache(
        partial(itself, ours) if is_one_shop else partial(match, ours, theirs, verdicts)
    )
    in_shop = is_one_shop or bool(storefront)
    if wanted and isinstance(linker, Bridge):
        with workers(jobs):
            linker = wanted.linker(linker, matches(), corrections, in_shop)
            verdicts = linker.applicable(within(verdicts, ours, theirs))
    with workers(jobs, scheduler):
        verdicts = within(verdicts, pages, offered)
        links = _links(linker, pages, offered, matches, top, verdicts, in_shop)
    if min_score is not None:
        if (best := links["score"].max()) < min_score:
            logger.warning("No link scores %g; the best has %.3g", min_score, best)
        links = links[links["score"] >= min_score].reset_index(drop=True)
    if wanted and top:
        wanted.report_gaps(links, pages)
    if storefront:
        return storefront.import_file(links, pages, offered, for_add_ons, top)
    links = _with_titles(links, ours, theirs)
    if path:
        write_table(links, path)
    return links


def _selected(shop: Catalogue, selection: Selection) -> Catalogue:
    if not selection.description:
        return shop
    logger.info("%s", selection.description)
    return shop.subset(selection.products)


def _links(
    linker: Recommender | KindLinker,
    ours: Catalogue,
    theirs: Catalogue,
    whole_matches: Stage[Matches],
    top: int | None,
    verdicts: pd.DataFrame,
    in_shop: bool,
) -> pd.DataFrame:
    """`in_shop` links are for the left shop's pages, where none may lead to the same product."""

    def matches() -> Matches:
        return whole_matches().among(ours, theirs)

    if isinstance(linker, Bridge):
        linker = linker.model_copy(update={"matches": matches})
    # Spare links take the places of those that are dropped below.
    spare = max(verdicts["left_id"].value_counts(), default=0) + in_shop
    links = linker.rank(ours, theirs, top + spare) if top else linker.choose(ours, theirs)
    if verdicts.empty and not (links["score"] != 0).any():
        raise InputError(
            f"this method finds nothing in common between {ours.name} and {theirs.name}"
        )
    if "relation" not in links:
        rows, columns = ours.rows_of(links["left_id"]), theirs.rows_of(links["right_id"])
        with workers():  # matching stays on this machine
            links = links.assign(relation=matches().relations(rows, columns))
    if in_shop:
        links = links[links["relation"] != SAME]
    links = corrected(links, verdicts)
    if in_shop and links.empty:
        raise InputError(f"this method links no product of {ours.name} with another; try --top")
    if top:
        links = links.sort_values("left_id", kind="stable").groupby("left_id").head(top)
    return links.reset_index(drop=True)


def _with_titles(links: pd.DataFrame, ours: Catalogue, theirs: Catalogue) -> pd.DataFrame:
    titles = {
        f"{side}_title": shop.products["title"].array.take(shop.rows_of(links[f"{side}_id"]))
        for side, shop in (("left", ours), ("right", theirs))
    }
    return links.assign(**titles)
