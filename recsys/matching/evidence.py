"""What speaks for and against two listings being one product, in log-odds."""

import re
from collections.abc import Iterator, Set

import numpy as np
import pandas as pd

from dataset.normalize.quantities import COUNT, quantities_conflict
from recsys.core.arrays import Floats
from recsys.matching.identity import Identity

Finding = tuple[float, str]

DECISIVE = 30.0
_EDITIONS = {"pro", "max", "plus", "mini", "ultra", "lite", "refill", "case", "kids", "travel"}
_BUNDLES = {"set", "combo", "kit", "bundle", "duo", "trio"}


def title_evidence(cosine: float) -> Finding:
    return 12 * (cosine - 0.6), "matching title"


def price_evidence(ours: pd.DataFrame, theirs: pd.DataFrame) -> Floats:
    """Against pairs whose prices, in one currency, are further apart than a sale explains."""
    our_price, their_price = (p["price"].to_numpy(float, na_value=0) for p in (ours, theirs))
    known = (our_price * their_price > 0) & (ours["currency"].array == theirs["currency"].array)
    gaps = np.zeros(len(known))
    gaps[known] = np.abs(np.log(our_price[known] / their_price[known]))
    return -2 * (gaps - 0.4).clip(0, 2)


def evidence(ours: Identity, theirs: Identity) -> Iterator[Finding]:
    if ours.gtin and theirs.gtin:
        yield (DECISIVE if ours.gtin == theirs.gtin else -DECISIVE), "same barcode"
    elif not (_names_brand(ours, theirs) or _names_brand(theirs, ours)):
        yield -DECISIVE, "another brand"
    else:
        yield from _models_and_names(ours, theirs)
        yield from _variants(ours, theirs)


def _names_brand(ours: Identity, theirs: Identity) -> bool:
    """Shops give the brand as "Olay", as "Olay Regenerist", or only in the title."""
    return theirs.brand in ours.brand or "".join(ours.words).startswith(theirs.brand)


def _models_and_names(ours: Identity, theirs: Identity) -> Iterator[Finding]:
    shared = {c for a, b in ((ours, theirs), (theirs, ours)) for c in a.codes if b.mentions(c)}
    if shared:
        code = max(sorted(shared), key=len)
        whole = code in ours.codes and code in theirs.codes
        yield min(len(code) - 3, 4) + whole, f"model {code.upper()}"
    else:
        # Words that the other listing never uses, such as the name of a shade or a scent.
        own = [{w for w in a.names if not b.uses(w)} for a, b in ((ours, theirs), (theirs, ours))]
        if all(own):
            yield -6, "another name"
        elif (_EDITIONS | _BUNDLES) & (own[0] | own[1]):
            yield -6, "another edition"
    if _siblings(ours.codes - shared, theirs.codes - shared):
        yield -7, "a sibling model"
    elif ours.codes and theirs.codes and not shared:
        yield -2.5, "another model"
    if _is_accessory(ours, theirs) or _is_accessory(theirs, ours):
        yield -12, "an accessory"


def _variants(ours: Identity, theirs: Identity) -> Iterator[Finding]:
    if quantities_conflict(ours.quantities, theirs.quantities):
        yield -10, "another size"
    if _is_multipack(ours, theirs) or _is_multipack(theirs, ours):
        yield -7, "another number of pieces"
    if _conflict(ours.numbers, theirs.numbers):
        yield -6, "another number"
    for kind, options in ours.options.items():
        if _conflict(options, theirs.options[kind]):
            yield -8, f"another {kind}"


def _siblings(ours: Set[str], theirs: Set[str]) -> bool:
    """Whether two codes differ only in their digits, or in one letter."""
    return any(
        _letters(a) == _letters(b) or (len(a) == len(b) and sum(map(str.__ne__, a, b)) == 1)
        for a in ours
        for b in theirs
    )


def _letters(code: str) -> str:
    return re.sub(r"\d+", "0", code)


def _is_accessory(ours: Identity, theirs: Identity) -> bool:
    """Whether ours says that it is for the very thing that theirs is."""
    subject = set(theirs.words) - theirs.made_for
    return len(subject & ours.made_for) > len(subject) / 2


def _is_multipack(ours: Identity, theirs: Identity) -> bool:
    """Whether ours counts several pieces, and their title has that number nowhere."""
    counts = {q.number for q in ours.quantities if q.dimension == COUNT} - {1}
    counts -= {q.number for q in theirs.quantities if q.dimension == COUNT}
    return any(f"{count:g}" not in theirs.words for count in counts)


def _conflict(ours: Set[str], theirs: Set[str]) -> bool:
    """One listing may say less than the other, but not something else."""
    return bool(ours - theirs and theirs - ours)
