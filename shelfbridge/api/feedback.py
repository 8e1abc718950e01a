"""`--feedback`: a file of verdicts, shared out among the pairs of shops that it speaks of."""

import logging
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.corrections import read_verdicts
from recsys.matching import ACCEPT, PAIR, SAME, within
from shelfbridge.api.sources import Source, as_input

logger = logging.getLogger(__name__)

_SIDES = ("left", "right")
_OTHER_WAY = {
    f"{side}_{column}": f"{other}_{column}"
    for side, other in (_SIDES, _SIDES[::-1])
    for column in ("shop", "id", "title")
}
_MIN_UNTITLED = 3
"""So many rejections without titles are needed to recognise a shop under another name."""


def verdicts_for(
    feedback: Source | None, ours: Catalogue, rivals: Sequence[Catalogue]
) -> list[pd.DataFrame]:
    """For each rival, the last verdict on each pair. The index is that of the file's rows."""
    rows = read_verdicts(None if feedback is None else as_input(feedback, "utf-8"))
    names = {shop.name for shop in (ours, *rivals)}
    found = [_about(rows, ours, rival, names) for rival in rivals]
    unused = rows.drop(pd.concat(found).index)
    named = set(unused["left_shop"]) | set(unused["right_shop"])
    if len(rows) == len(unused) and named == {""}:
        raise InputError("no row of the feedback names a product of each of these shops")
    if len(unused):
        others = ", ".join(sorted(named - names - {""}))
        logger.info(
            "Feedback rows that were not used, being about other products%s: %d",
            others and f" or shops ({others})",
            len(unused),
        )
    return list(map(_last_word, found))


def _about(rows: pd.DataFrame, ours: Catalogue, rival: Catalogue, names: set[str]) -> pd.DataFrame:
    """The rows about these two shops, whichever way round they were saved."""
    found = [rows[:0]]
    for _, group in rows.groupby(["left_shop", "right_shop"]):
        ways = [group]
        if (group[["left_shop", "right_shop", "left_title"]] != "").to_numpy().any():
            ways.append(group.rename(columns=_OTHER_WAY))
        found.append(max((_fitting(way, (ours, rival), names) for way in ways), key=len))
    return pd.concat(found).sort_index()[[*PAIR, "relation", "verdict"]]


def _fitting(
    group: pd.DataFrame, shops: tuple[Catalogue, Catalogue], names: set[str]
) -> pd.DataFrame:
    """Shops reuse each other's ids, so a shop under another name must be known by its titles."""
    rows, recognised, titles = within(group, *shops), True, []
    fits = np.ones(len(rows), bool)
    for side, shop in zip(_SIDES, shops, strict=True):
        name, saved = group[f"{side}_shop"].iloc[0], rows[f"{side}_title"].tolist()
        titles.append(shop.products["title"].take(shop.rows_of(rows[f"{side}_id"])).tolist())
        renamed = name not in ("", shop.name)
        if renamed and name in names:
            return rows[:0]
        recognised &= not renamed or all(saved)
        # A title may be edited; one with nothing left of it shows that the id was used again.
        fits &= np.array(
            [
                not then or _words(then) == _words(now) or (not renamed and _overlap(then, now))
                for then, now in zip(saved, titles[-1], strict=True)
            ],
            bool,
        )
    if recognised:
        return rows[fits]
    # Without saved titles: the rows were once proposed as pairs, so most should still look it.
    enough = len(rows) >= _MIN_UNTITLED or (rows["verdict"] == ACCEPT).any()
    return rows[fits & (enough and sum(map(_overlap, *titles, strict=True)) > len(group) / 2)]


def _last_word(verdicts: pd.DataFrame) -> pd.DataFrame:
    last = verdicts.drop_duplicates(PAIR, keep="last")
    if changed := len(verdicts.drop_duplicates([*PAIR, "verdict"])) - len(last):
        logger.info("Pairs that are both accepted and rejected, where the last counts: %d", changed)
    same = last[(last["verdict"] == ACCEPT) & (last["relation"] == SAME)]
    repeated = pd.concat([same[side][same[side].duplicated()] for side in PAIR])
    if len(repeated):
        logger.info(
            "Products that the feedback calls the same as several others, all of which are kept: "
            "%d, such as %r",
            repeated.nunique(),
            repeated.iloc[0],
        )
    return last


def _words(title: str) -> list[str]:
    return re.findall(r"\w+", title.casefold())


def _overlap(one: str, other: str) -> bool:
    return not set(_words(one)).isdisjoint(_words(other))
