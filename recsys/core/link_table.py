"""A table of links that was made elsewhere, checked and turned into `Pairs`."""

from textwrap import shorten

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs, pair_keys

COLUMNS = ["left_id", "right_id", "score"]
NO_PAIRS = Pairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


def pairs_of(links: pd.DataFrame, left: Catalogue, right: Catalogue, name: str) -> Pairs:
    """The pairs in the table's order. `name` says in an error whose table it is."""
    if not len(links):
        return NO_PAIRS
    check_columns(links, COLUMNS, name)
    rows = _rows(links["left_id"], left, right, name)
    columns = _rows(links["right_id"], right, left, name)

    def pair_at(row: int) -> tuple[str, str]:
        return left.ids.iloc[rows[row]], right.ids.iloc[columns[row]]

    for first in np.flatnonzero(pd.Index(pair_keys(rows, columns)).duplicated())[:1]:
        raise InputError(f"{name}: the pair {pair_at(first)} is there more than once")
    for first in np.flatnonzero(links["score"].isna())[:1]:
        raise InputError(f"{name}: the pair {pair_at(first)} has no score")
    return Pairs(rows, columns, checked_scores(links["score"], name))


def check_columns(links: pd.DataFrame, wanted: list[str], name: str) -> None:
    for column in wanted:
        if list(links.columns).count(column) != 1:
            found = shorten(", ".join(map(str, links.columns)), 80)
            raise InputError(f"{name}: needs one column named {column}, and has {found}")


def checked_scores(values: object, name: str) -> Floats:
    try:
        scores = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: a score is not a number ({error})") from error
    if not np.isfinite(scores).all():
        raise InputError(f"{name}: a score is missing, NaN or infinite")
    return scores


def marks(chosen: pd.Series, name: str) -> Mask:
    if not chosen.isin([True, False]).all():
        raise InputError(f"{name}: chosen must be True or False in every row")
    return chosen.to_numpy(bool)


def _rows(ids: pd.Series, shop: Catalogue, other: Catalogue, name: str) -> Ints:
    if ids.isna().any():
        raise InputError(f"{name}: a {ids.name} is missing")
    texts = ids.astype("str")
    rows = shop.rows_of(texts)
    if len(unknown := texts[rows < 0]):
        if other.rows_of(unknown)[0] >= 0:
            cause = "is a product of the other side"
        elif pd.api.types.is_numeric_dtype(ids):
            cause = "is no product's id; ids are text, not row numbers"
        else:
            cause = "is no product's id"
        raise InputError(f"{name}: {ids.name} {unknown.iloc[0]!r} {cause}")
    return rows
