"""The products that two shops both sell."""

import logging
from collections.abc import Mapping

import numpy as np
import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.io.writing import write_table
from dataset.location import Location
from recsys.assortment.prices import paired_variants, price_caveats
from recsys.matching import SAME, Matches
from shelfbridge.api.shops import Shops
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)

_SHOWN_IN_QUESTIONS = ("id", "title", "brand", "size", "colour", "price", "url")


@working("Matching")
def match(
    left: Source,
    right: Source,
    *,
    ask: int | None = None,
    feedback: Source | None = None,
    currency: str = "",
    rates: Mapping[str, float | str] | None = None,
    jobs: int | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Find the products that two shops both sell, and compare their prices.

    Args:
        left: Our shop: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        right: The other shop, likewise.
        ask: Return instead so many pairs whose answers would teach the matcher most.
        feedback: A corrections file, whose verdicts hold and refit the matcher.
        currency: That of prices that name none.
        rates: The worth of other currencies in ours, as `{"EUR": 1.08}`.
        jobs, columns, encoding, out, db: As for `link`.

    Returns:
        A row for each pair of variants: `left_id`, `right_id`, `score`, `relation` (`same` or
        `unsure`), `reason`, and both prices with their `difference`. With `ask`, a corrections
        table whose `verdict` is empty.

    Example:
        >>> overlap = shelfbridge.match("products_export.csv", "rival", rates={"EUR": 1.08})
    """
    if ask is not None and ask < 1:
        raise InputError(f"ask must be 1 or more, not {ask}")
    path = checked_output(out, db, left, right, feedback)
    shops = Shops(
        [left, right],
        feedback=feedback,
        currency=currency,
        rates=rates,
        jobs=jobs,
        columns=columns,
        encoding=encoding,
        db=db,
    )
    with workers(jobs):
        (matches,) = shops.matches()
    if ask:
        table = _questions(matches, ask)
    else:
        table = paired_variants(matches)
        for caveat in price_caveats(matches):
            logger.info("%s", caveat)
    if path:
        write_table(table, path)
    return table


def _questions(matches: Matches, count: int) -> pd.DataFrame:
    asked = matches.questions[np.arange(len(matches.questions.rows))[:count]]
    sides = {"left": (matches.left, asked.rows), "right": (matches.right, asked.columns)}
    shown = {
        f"{side}_{column}": shop.products[column].array.take(rows)
        for column in _SHOWN_IN_QUESTIONS
        for side, (shop, rows) in sides.items()
    }
    return pd.DataFrame({"verdict": "", **shown}).assign(
        score=asked.scores,
        relation=SAME,
        left_shop=matches.left.name,
        right_shop=matches.right.name,
    )
