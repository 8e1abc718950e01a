"""Large shops as tiles of similar products, whatever their categories are called.

Each product of either shop is in the core of one tile. A margin of the nearest others surrounds
the core, so that a product at its border keeps its neighbours and its best matches.
"""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.corpus import Corpus
from recsys.core.embeddings import Smoothing
from recsys.core.neighbors import IVFIndex, bisecting_kmeans
from recsys.core.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Tile:
    rows: Ints
    """Of the corpus, the left shop's first."""
    left_count: int
    in_core: Mask

    @property
    def sides(self) -> list[Ints]:
        """Where each shop's products stand in `rows`."""
        return np.split(np.arange(len(self.rows)), [self.left_count])


class TilingParameters(Parameters):
    tile_size: int = Field(3000, ge=200, description="The most products that are compared at once")
    min_margin_weight: float = Field(0.3, ge=0, le=1, description="Floor of `margin_weights`")

    def tiles(self, corpus: Corpus, left_size: int, min_margin: int) -> list[Tile]:
        """Two thirds of a tile are its core, and each shop adds a margin of a quarter of that."""
        everything = np.arange(len(corpus.brands))
        if len(everything) <= self.tile_size:
            return [Tile(everything, left_size, np.ones(len(everything), bool))]
        smoothing = Smoothing()
        vectors = smoothing.smoothed_embeddings(corpus, left_size, smoothing.topics(corpus))
        shops = [IVFIndex(vectors, members) for members in np.split(everything, [left_size])]
        tiles = []
        for core in bisecting_kmeans(vectors, everything, self.tile_size * 2 // 3):
            size = max(len(core) // 4, min_margin)
            margins = [shop.search(core, size, exclude=True) for shop in shops]
            rows = np.sort(np.concatenate([core, *margins]))
            tiles.append(Tile(rows, int((rows < left_size).sum()), np.isin(rows, core)))
        return tiles

    def margin_weights(self, in_core: Mask) -> Floats:
        """Down-weight a shop's margin products when they outnumber its core in this tile."""
        return np.where(in_core, 1, np.clip(2 * in_core.mean(), self.min_margin_weight, 1))
