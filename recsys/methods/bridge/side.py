"""One shop's part of a tile, or one half of it in a lesson."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.vectors import rows_summing_to_one
from recsys.methods.bridge.blends import blends
from recsys.methods.bridge.tile import Tile, mix

Facts = dict[str, Floats | Singles | float]
"""By name: a value for each product, or one for all."""

_LOOK_ALIKES = 8


class Side:
    """It sees the links among its own `members` and no others."""

    def __init__(self, tile: Tile, members: Ints, *, shows_links: bool = True) -> None:
        self.tile, self.members, self.size = tile, members, len(members)
        self.likeness = tile.between(members, members)
        self.brands = pd.factorize(tile.signals.brands[members])[0]
        self.same_brand = self.brands[:, None] == self.brands

        self.links = tile.signals.links[members][:, members] * np.float32(shows_links)
        self.links.eliminate_zeros()
        self.edges = self.links.maximum(self.links.T).tocsr()
        self.degrees = self.edges.sum(axis=1)
        self.cross_brand_degrees = self._across_brands(self.edges).sum(axis=1)

        others = self.likeness["text"].copy()
        np.fill_diagonal(others, -2)
        self.blends = blends(self.edges, self.brands, nearest(others, _LOOK_ALIKES, sharpness=2))
        meaning = tile.meaning[members]
        self.meanings = {name: blend(meaning) for name, blend in self.blends.items()}
        self.lengths = {name: self._lengths(name) for name in self.blends}
        """Of each product's blended vector, by blend and view."""

    def facts(self) -> Facts:
        """What can be said of each product without looking at the other side.

        The shop's size and density are left out on purpose. A lesson has half of both, and a
        ranker that knows them misjudges the whole.
        """
        signals, text = self.tile.signals, self.likeness["text"]
        across, cross_degrees = self._across_brands(self.links), self.cross_brand_degrees
        siblings = text * self.same_brand
        rivals = text - siblings
        siblings[np.diag_indices(self.size)] -= 1
        return {
            "degree": np.log1p(self.degrees),
            "links out": np.log1p(self.links.sum(axis=1)),
            "links in": np.log1p(self.links.sum(axis=0)),
            "mutual links": np.log1p(self.links.multiply(self.links.T).sum(axis=1)),
            "cross-brand degree": np.log1p(cross_degrees),
            "cross-brand links out": np.log1p(across.sum(axis=1)),
            "cross-brand links in": np.log1p(across.sum(axis=0)),
            "popularity": relative(cross_degrees),
            "brand's popularity": relative(self.blends["brand"](cross_degrees)),
            "neighbours' popularity": relative(self.blends["neighbours"](cross_degrees)),
            "rivals' popularity": relative(nearest(rivals, _LOOK_ALIKES, 2) @ cross_degrees),
            "brand size": np.log(np.bincount(self.brands)[self.brands]) / 2,
            "crowding by rivals": crowding(rivals),
            "crowding by siblings": crowding(siblings),
            "text length": relative(signals.counts["words"][self.members].sum(axis=1)),
            "reviews": np.nan_to_num(relative(signals.review_counts[self.members])) / 2,
            "shop shows links": float(self.edges.nnz > 0),
            "has encoder": float(signals.embeddings is not None),
        }

    def _lengths(self, blend: str) -> dict[str, Singles]:
        wording = self.blends[blend].squared_lengths(self.likeness["wording"])
        meaning = np.square(self.meanings[blend]).sum(axis=1)
        squares = {"wording": wording, "meaning": meaning, "text": mix(wording, meaning)}
        return {view: np.sqrt(values.clip(min=1e-6)) for view, values in squares.items()}

    def _across_brands(self, links: sparse.csr_array) -> sparse.csr_array:
        across = links.tocoo(copy=True)
        across.data *= self.brands[across.row] != self.brands[across.col]
        return across.tocsr()


def nearest(likeness: Singles, count: int, sharpness: int) -> sparse.csr_array:
    """Each row's `count` best columns, weighted by likeness to the power `sharpness`."""
    count = min(count, likeness.shape[1])
    columns = np.argpartition(likeness, -count, axis=1)[:, -count:]
    weights = np.take_along_axis(likeness, columns, axis=1).clip(min=0) ** sharpness
    starts = np.arange(0, weights.size + 1, count)
    return rows_summing_to_one(
        sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape=likeness.shape)
    )


def crowding(likeness: Singles, count: int = 10) -> Singles:
    count = min(count, likeness.shape[1])
    return 3 * np.partition(likeness, -count, axis=1)[:, -count:].mean(axis=1)


def relative(amounts: Floats | Singles) -> Floats:
    """On a log scale, against the shop's mean: shops differ in currency, traffic and density."""
    logs = np.log1p(amounts, dtype=float)
    known = ~np.isnan(logs)
    return logs - logs[known].mean() if known.any() else logs
