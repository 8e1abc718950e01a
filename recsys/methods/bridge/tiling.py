"""Large shops as tiles of like products, whatever their categories are called.

Each product of either shop is in the core of one tile. A margin of the nearest others surrounds
the core, so that a product at its border keeps its neighbours and its best matches.
"""

from dataclasses import dataclass

import numpy as np

from recsys.core.arrays import Ints, Mask
from recsys.methods.bridge.corpus import Corpus
from recsys.methods.bridge.places import Region, clusters, places_of, word_topics


@dataclass(frozen=True, eq=False)
class Plan:
    rows: Ints
    """Of the corpus, the left shop's first."""
    left_count: int
    in_core: Mask

    @property
    def sides(self) -> list[Ints]:
        """Where each shop's products stand in `rows`."""
        return np.split(np.arange(len(self.rows)), [self.left_count])


def plan_tiles(corpus: Corpus, left_size: int, tile_size: int, least_margin: int) -> list[Plan]:
    everything = np.arange(len(corpus.brands))
    if len(everything) <= tile_size:
        return [Plan(everything, left_size, np.ones(len(everything), bool))]
    places = places_of(corpus, left_size, word_topics(corpus))
    shops = [Region(places, members) for members in np.split(everything, [left_size])]
    plans = []
    for core in clusters(places, everything, tile_size * 2 // 3):
        margin = max(len(core) // 4, least_margin)
        margins = [shop.closest(core, margin, apart_from=core) for shop in shops]
        rows = np.sort(np.concatenate([core, *margins]))
        plans.append(Plan(rows, int((rows < left_size).sum()), np.isin(rows, core)))
    return plans
