"""Near-duplicates: the shades, sizes and volumes that a shop lists as products of their own."""

from collections import defaultdict, deque

import pandas as pd

from recsys.assortment.config import CONFIG
from recsys.assortment.ranges import Range
from recsys.core.arrays import Ints
from recsys.core.text import Tokens

_MAX_COMPARED = 200


def group_duplicates(owner: Range, ranked: Ints) -> dict[int, list[int]]:
    """The rows that are no near-duplicate of a better one, in order, each with its own.

    Near-duplicates share a brand, a type and most of a title.
    """
    words = _title_words(owner.shop.products.iloc[ranked])
    blocks = zip(owner.shop.brand_keys.iloc[ranked], owner.types.iloc[ranked], strict=True)
    kept: dict[object, deque[tuple[int, set[int]]]] = defaultdict(
        lambda: deque(maxlen=_MAX_COMPARED)
    )
    groups: dict[int, list[int]] = {}
    for row, own, block in zip(ranked.tolist(), words, blocks, strict=True):
        for better, other in kept[block]:
            if 2 * len(own & other) > CONFIG.title_overlap * (len(own) + len(other)):
                groups[better].append(row)
                break
        else:
            groups[row] = []
            kept[block].append((row, own))
    return groups


def _title_words(products: pd.DataFrame) -> list[set[int]]:
    """The terms of each title, apart from its brand's."""
    texts = pd.concat([products["title"], products["brand"]])
    has_term = Tokens.words(texts, stem=True, drop_stop_words=True).counts() > 0
    own = has_term[: len(products)] > has_term[len(products) :]
    return [set(terms) for terms in own.tolil().rows]
