"""Large shops as tiles of similar products, whatever their categories are called.

Each product of either shop is in the core of one tile. A margin of near and linked others
surrounds the core, so that a product at its border keeps its neighbours and its best matches.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import Field

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.corpus import Corpus
from recsys.core.embeddings import Smoothing
from recsys.core.neighbors import IVFIndex, bisecting_kmeans
from recsys.core.parallel import concurrently
from recsys.core.parameters import Parameters
from recsys.core.topk import top_indices

_CELL_SIZE = 64
_OVERSAMPLING = 3
"""A margin is chosen from so many times its largest size."""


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
    margin_neighbors: int = Field(10, ge=1, description="Nearest in each shop that a product keeps")
    min_margin_weight: float = Field(0.3, ge=0, le=1, description="Floor of `margin_weights`")

    def tiles(self, corpus: Corpus, left_size: int, min_margin: int) -> list[Tile]:
        """Two thirds of a tile are its core, and each shop adds up to a quarter of that."""
        everything = np.arange(len(corpus.brands))
        if len(everything) <= self.tile_size:
            return [Tile(everything, left_size, np.ones(len(everything), bool))]
        vectors = Smoothing().smoothed_embeddings(corpus, left_size)
        cores = bisecting_kmeans(vectors, everything, self.tile_size * 2 // 3)

        def margins(shop: Ints) -> list[Ints]:
            index = IVFIndex(vectors, shop, _CELL_SIZE)
            return [
                self._margin(index, core, corpus.edges[core].sum(axis=0), min_margin)
                for core in cores
            ]

        ours, theirs = (partial(margins, shop) for shop in np.split(everything, [left_size]))
        tiles = []
        for core, *around in zip(cores, *concurrently(ours, theirs), strict=True):
            rows = np.sort(np.concatenate([core, *around]))
            tiles.append(Tile(rows, int((rows < left_size).sum()), np.isin(rows, core)))
        # The largest first, so that no core is left with a long one at the end.
        return sorted(tiles, key=lambda tile: -len(tile.rows))

    def _margin(self, shop: IVFIndex, core: Ints, edges: Floats, min_size: int) -> Ints:
        """The shop's products outside the core that are near one in it, or have `edges` to several.

        An add-on is linked from many kinds of product, and resembles none of them.
        """
        max_size, inside = max(len(core) // 4, min_size), np.intersect1d(core, shop.members)
        near = shop.probe(core, _OVERSAMPLING * max_size + len(inside))
        outside = np.setdiff1d(np.union1d(near, shop.members[edges[shop.members] > 1]), core)
        similarity = shop.vectors[core] @ shop.vectors[np.concatenate([inside, outside])].T
        k = min(self.margin_neighbors, similarity.shape[1])
        leads = similarity[:, len(inside) :] - np.partition(similarity, -k, axis=1)[:, [-k]]
        votes = leads.clip(min=0).sum(axis=0) + (edges[outside] - 1).clip(min=0)
        size = int(np.clip(np.count_nonzero(votes), min_size, max_size))
        return outside[top_indices(np.where(votes > 0, votes, leads.max(axis=0)), size)]

    def margin_weights(self, in_core: Mask) -> Floats:
        """Down-weight a shop's margin products when they outnumber its core in this tile."""
        return np.where(in_core, 1, np.clip(2 * in_core.mean(), self.min_margin_weight, 1))
