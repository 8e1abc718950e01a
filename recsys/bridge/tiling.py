"""Large shops as tiles of like products, whatever their categories are called.

Each left product is scored in exactly one tile, against the right products nearest to it.
"""

from dataclasses import dataclass

import numpy as np

from recsys.arrays import Ints
from recsys.bridge.corpus import Corpus
from recsys.bridge.places import Region, clusters, places_of

_SMALLEST_CORE = 50


@dataclass(frozen=True, eq=False)
class Plan:
    """Rows of the corpus. `left` starts with its `core` products; the others are their context."""

    left: Ints
    right: Ints
    core: int

    @property
    def rows(self) -> Ints:
        return np.concatenate([self.left, self.right])

    @property
    def sides(self) -> list[Ints]:
        """Where `left` and `right` stand in `rows`."""
        return np.split(np.arange(len(self.left) + len(self.right)), [len(self.left)])


def plan_tiles(corpus: Corpus, left_size: int, tile_size: int) -> list[Plan]:
    left, right = np.split(np.arange(len(corpus.brands)), [left_size])
    if len(left) + len(right) <= tile_size:
        return [Plan(left, right, len(left))]
    places = places_of(corpus)
    side = tile_size * 2 // 5
    if len(right) <= side:
        core_size = side
    else:
        # Room for twice the core's fair share of the right shop.
        core_size = max(int(side * min(len(left) / len(right) / 2, 0.8)), _SMALLEST_CORE)
    our_region, their_region = Region(places, left), Region(places, right)
    plans = []
    for core in clusters(places, left, core_size):
        theirs = their_region.closest(core, side)
        context = our_region.closest(theirs, min(side - len(core), len(core)), apart_from=core)
        plans.append(Plan(np.concatenate([core, context]), theirs, len(core)))
    return plans
