"""What speaks for and against two listings being one product, in log-odds."""

import math
import re
from collections.abc import Iterator, Set

import numpy as np
import pandas as pd

from recsys.arrays import Floats
from recsys.sameness.identity import Identity

DECISIVE = 30.0
_ROUNDING = 0.07
"""How far two statements of one size may differ, as 1.7 oz and 50 ml do."""


def title_evidence(cosine: float) -> tuple[float, str]:
    return 12 * (cosine - 0.6), "matching title"


def price_evidence(ours: pd.DataFrame, theirs: pd.DataFrame) -> Floats:
    """Against pairs whose prices, in one currency, are further apart than a sale explains."""
    our_price, their_price = (p["price"].to_numpy(float, na_value=0) for p in (ours, theirs))
    known = (our_price * their_price > 0) & (ours["currency"].array == theirs["currency"].array)
    gaps = np.zeros(len(known))
    gaps[known] = np.abs(np.log(our_price[known] / their_price[known]))
    return -2 * (gaps - 0.4).clip(0, 2)


def evidence(ours: Identity, theirs: Identity) -> Iterator[tuple[float, str]]:
    """Each finding's weight and its wording."""
    if ours.gtin and theirs.gtin:
        yield (DECISIVE if ours.gtin == theirs.gtin else -DECISIVE), "same barcode"
        return
    if ours.brand and theirs.brand and not _either_names(ours, theirs):
        yield -DECISIVE, "another brand"
        return

    if shared := _found(ours, theirs) | _found(theirs, ours):
        code = max(sorted(shared), key=len)
        whole = code in ours.codes and code in theirs.codes
        yield min(len(code) - 3, 4) + whole, f"model {code.upper()}"
    if _siblings(ours, theirs):
        yield -7, "a sibling model"
    elif ours.codes and theirs.codes and not shared:
        yield -2.5, "another model"
    if not shared:
        yield -4 * min(_own_words(ours, theirs), _own_words(theirs, ours), 2), "another name"

    for dimension in ours.quantities.keys() & theirs.quantities.keys():
        if not _agree(ours.quantities[dimension], theirs.quantities[dimension]):
            yield -10, "another size"
    if max(ours.quantities.get("count", {1})) != max(theirs.quantities.get("count", {1})):
        yield -7, "another number of pieces"
    if _conflict(ours.garment_sizes, theirs.garment_sizes):
        yield -10, "another size"
    if _conflict(ours.numbers, theirs.numbers):
        yield -6, "another number"
    if _conflict(ours.colours, theirs.colours):
        yield -8, "another colour"


def _either_names(ours: Identity, theirs: Identity) -> bool:
    """Shops disagree on whether the brand is "Olay" or "Olay Regenerist"."""
    return ours.brand in theirs.brand or theirs.brand in ours.brand


def _found(ours: Identity, theirs: Identity) -> set[str]:
    return {code for code in ours.codes if theirs.mentions(code)}


def _siblings(ours: Identity, theirs: Identity) -> bool:
    """Whether two codes that the products do not share differ only in digits, or in one letter."""
    return any(
        _letters(a) == _letters(b) or (len(a) == len(b) and sum(map(str.__ne__, a, b)) == 1)
        for a in ours.codes - _found(ours, theirs)
        for b in theirs.codes - _found(theirs, ours)
    )


def _letters(code: str) -> str:
    return re.sub(r"\d+", "0", code)


def _own_words(ours: Identity, theirs: Identity) -> int:
    """How many words of our title they never use, such as the name of a shade or a scent."""
    return sum(word.isalpha() and word[:5] not in theirs.run_together for word in set(ours.words))


def _agree(ours: Set[float], theirs: Set[float]) -> bool:
    """Whether all the sizes that one listing states are among the other's."""

    def among(some: Set[float], others: Set[float]) -> bool:
        return all(any(math.isclose(a, b, rel_tol=_ROUNDING) for b in others) for a in some)

    return among(ours, theirs) or among(theirs, ours)


def _conflict(ours: Set[str], theirs: Set[str]) -> bool:
    """One listing may say less than the other, but not something else."""
    return bool(ours - theirs and theirs - ours)
