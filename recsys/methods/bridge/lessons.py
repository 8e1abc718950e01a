"""A shop's own links as labelled pairs: cut it in two, and the lost links are the answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recsys.core.arrays import Ints, Mask, Singles
from recsys.evaluation.partition import deal
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.tile import Tile

_UNLINKED_KEPT = 0.2


@dataclass(frozen=True)
class Setting:
    """How the two shops stand to each other, which a lesson imitates."""

    shops_with_links: int = 2
    shared_brands: float = 0.0
    """The share of products whose brand the other shop sells too."""


@dataclass(frozen=True)
class Examples:
    features: Singles
    linked: Mask
    weights: Singles
    names: list[str]

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*((part.features, part.linked, part.weights) for part in parts), strict=True)
        features, linked, weights = map(np.concatenate, columns)
        return cls(features, linked, weights, parts[0].names)


def lesson(
    tile: Tile, members: Ints, setting: Setting, candidates: int, rng: np.random.Generator
) -> Examples:
    """Features are made anew from the two halves, or they would contain the answer."""
    on_right = _cut(tile.signals.brands[members], setting.shared_brands, rng)
    left = Side(tile, members[~on_right], shows_links=setting.shops_with_links >= 1)
    right = Side(tile, members[on_right], shows_links=setting.shops_with_links == 2)
    found = find_candidates(left, right, candidates)
    ours, theirs = left.members[found.rows], right.members[found.columns]
    linked = tile.signals.links[ours, theirs] + tile.signals.links[theirs, ours] > 0
    # Most pairs are not links. A weighted sample of those teaches as much in less time.
    kept = linked | (rng.random(len(linked)) < _UNLINKED_KEPT)
    weights = np.where(linked, 1, 1 / _UNLINKED_KEPT).astype(np.float32)
    return Examples(found.features[kept], linked[kept], weights[kept], found.names)


def _cut(brands: Ints, shared: float, rng: np.random.Generator) -> Mask:
    """Brands go whole to one side, except the shared ones and any too large to leave a rest."""
    _, brand, sizes = np.unique(brands, return_inverse=True, return_counts=True)
    split = (rng.random(len(sizes)) < shared) | (sizes > 0.8 * len(brands))
    groups = np.where(split[brand], len(sizes) + np.arange(len(brands)), brand)
    return deal(np.unique(groups, return_inverse=True)[1], rng)
