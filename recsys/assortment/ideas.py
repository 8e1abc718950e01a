"""Shades, sizes and volumes of one product as one idea."""

from collections import defaultdict, deque

import numpy as np

from recsys.assortment.comparison import Range
from recsys.core.arrays import Ints

_WORDS_SHARED = 0.6
_IDEAS_COMPARED = 200

Ideas = dict[int, list[int]]
"""Each idea's best product and its near-duplicates, as rows of their shop, best idea first."""


def group_ideas(seller: Range, ranked: Ints) -> Ideas:
    """A product joins a better one of its brand and categories that has most of its title."""
    words = [set(terms) for terms in seller.title_words.tolil().rows]
    categories = map(tuple, seller.shop.products["categories"])
    lines = list(zip(seller.shop.brand_keys.tolist(), categories, strict=True))
    leaders: dict[object, deque[int]] = defaultdict(lambda: deque(maxlen=_IDEAS_COMPARED))
    ideas: Ideas = {}
    for row in ranked.tolist():
        for leader in leaders[lines[row]]:
            shared = len(words[row] & words[leader])
            if 2 * shared > _WORDS_SHARED * (len(words[row]) + len(words[leader])):
                ideas[leader].append(row)
                break
        else:
            ideas[row] = []
            leaders[lines[row]].append(row)
    return ideas


def better_ideas_nearby(seller: Range, ideas: Ideas) -> Ints:
    """For each idea, how many of those ranked above it are among its look-alikes."""
    place = np.full(len(seller.shop), len(ideas))
    for number, (leader, variants) in enumerate(ideas.items()):
        place[[leader, *variants]] = number
    around = place[seller.nearness.home.rows[list(ideas)]]
    return np.array([len(set(row[row < n])) for n, row in enumerate(around)], np.int64)
