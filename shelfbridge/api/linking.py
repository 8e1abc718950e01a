"""Links between two shops."""

from collections.abc import Mapping

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.files.writing import write_table
from dataset.location import Location
from recsys.configuration import configure
from recsys.methods import RECOMMENDERS
from recsys.recommender import Recommender
from recsys.sameness import relations
from shelfbridge.api.sources import PathLike, Source, checked_output, load
from shelfbridge.defaults import DEFAULT_METHOD


def link(
    left: Source,
    right: Source,
    *,
    method: str = DEFAULT_METHOD,
    top: int | None = None,
    seed: int = 0,
    parameters: Mapping[str, object] | None = None,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """The links that the method chooses or, with `top`, the best for every left product."""
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    path = checked_output(out, db, left, right)
    recommender = configure(RECOMMENDERS, [method], {"seed": seed, **(parameters or {})})[method]
    ours, theirs = load(left, db, "the left DataFrame"), load(right, db, "the right DataFrame")
    for shop in (ours, theirs):
        _check_signals(shop, recommender, method)

    links = recommender.rank(ours, theirs, top) if top else recommender.choose(ours, theirs)
    if not (links["score"] > 0).any():
        raise InputError(f"{method} finds nothing in common between {ours.name} and {theirs.name}")
    links = links.assign(
        relation=relations(links, ours, theirs),
        left_title=ours.products["title"].array.take(ours.rows_of(links["left_id"])),
        right_title=theirs.products["title"].array.take(theirs.rows_of(links["right_id"])),
    )
    if path:
        write_table(links, path)
    return links


def _check_signals(shop: Catalogue, recommender: Recommender, method: str) -> None:
    if recommender.needs_text and (shop.text.str.strip() == "").all():
        raise InputError(f"{method} needs text, and {shop.name} has no titles or descriptions")
    if recommender.needs_links and not shop.adjacency.nnz:
        raise InputError(
            f"{method} needs links, and {shop.name} has none between its products; "
            f"{DEFAULT_METHOD} works without them"
        )
