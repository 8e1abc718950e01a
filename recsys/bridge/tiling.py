"""Large shops as tiles of like products, whatever their categories are called.

Each left product is scored in exactly one tile, against the right products nearest to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recsys.arrays import Ints, Singles
from recsys.bridge.corpus import Corpus
from recsys.pairs import row_blocks
from recsys.vectors import rows_summing_to_one, topics, unit_rows

_TOPICS = 128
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
    places = _places(corpus)
    side = tile_size * 2 // 5
    if len(right) <= side:
        core_size = side
    else:
        # Room for twice the core's fair share of the right shop.
        core_size = max(int(side * min(len(left) / len(right) / 2, 0.8)), _SMALLEST_CORE)
    plans = []
    for core in _clusters(places, left, core_size):
        theirs = _closest(places, core, right, side)
        context = _closest(
            places, theirs, np.setdiff1d(left, core), min(side - len(core), len(core))
        )
        plans.append(Plan(np.concatenate([core, context]), theirs, len(core)))
    return plans


def _places(corpus: Corpus) -> Singles:
    """A short vector for each product, drawn towards those of its neighbours."""
    views = [topics(corpus.words, _TOPICS)]
    if corpus.embeddings is not None:
        views.append(corpus.embeddings)
    places = np.hstack([unit_rows(view - view.mean(axis=0)) for view in views])
    return unit_rows(places + 1.5 * (rows_summing_to_one(corpus.edges) @ places))


def _clusters(places: Singles, members: Ints, size: int) -> Iterator[Ints]:
    """Halve by 2-means until the parts are small enough, never more unevenly than 1 to 3."""
    if len(members) <= size:
        yield np.sort(members)
        return
    centred = places[members] - places[members].mean(axis=0)
    along = centred @ centred[0]
    for _ in range(10):
        along = centred @ (np.sign(along) @ centred)
    cut = np.clip((along < 0).sum(), -(-len(members) // 4), 3 * len(members) // 4)
    for part in np.split(members[np.argsort(along, kind="stable")], [cut]):
        yield from _clusters(places, part, size)


def _closest(places: Singles, seekers: Ints, offered: Ints, count: int) -> Ints:
    """The `count` of `offered` that come nearest to being some seeker's best match."""
    if len(offered) <= count or count <= 0:
        return offered[: max(count, 0)]
    offers = places[offered]
    shortfall = np.full(len(offered), np.inf, np.float32)
    for block in row_blocks(len(seekers), len(offered)):
        likeness = places[seekers[block]] @ offers.T
        shortfall = np.minimum(shortfall, (likeness.max(axis=1)[:, None] - likeness).min(axis=0))
    return np.sort(offered[np.argsort(shortfall, kind="stable")[:count]])
