"""Near-duplicates: the shades, sizes and volumes that a shop lists as products of their own."""

from collections import defaultdict, deque

from recsys.assortment.config import CONFIG
from recsys.assortment.ranges import Range
from recsys.core.arrays import Ints

_MAX_COMPARED = 200


def group_duplicates(owner: Range, ranked: Ints) -> dict[int, list[int]]:
    """The rows that are no near-duplicate of a better one, in order, each with its own.

    Near-duplicates share a brand, a type and most of a title.
    """
    words = map(set, owner.title_terms[ranked].tolil().rows)
    blocks = zip(
        owner.shop.brand_keys.iloc[ranked].tolist(), owner.types.iloc[ranked].tolist(), strict=True
    )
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
