"""Products as points, so that the few thousand nearest to a group are found without seeing all."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from recsys.core.arrays import Ints, Singles
from recsys.core.pairs import row_blocks
from recsys.core.shortlist import shortlist
from recsys.core.vectors import rows_summing_to_one, topics, unit_rows
from recsys.methods.bridge.corpus import Corpus

_TOPICS, _MEANINGS = 128, 64
_CELL_SIZE = 64
_SHORTLIST = 5
"""How many products are looked at for each that is wanted."""


def word_topics(corpus: Corpus) -> Singles:
    return topics(corpus.words, _TOPICS)


def places_of(corpus: Corpus, left_size: int, by_words: Singles) -> Singles:
    """A short vector for each product, drawn towards its neighbours' and its look-alikes'.

    It starts from `by_words`, the corpus's `word_topics`, and from the embeddings.

    A large shop has more kinds of product than a vector has room for. The drawing together is
    what keeps a kind in one place, so it goes on for longer in a larger shop.
    """
    views = [by_words]
    if corpus.embeddings is not None:
        views.append(_principal_components(corpus.embeddings, _MEANINGS))
    places = np.hstack([unit_rows(view - view.mean(axis=0)) for view in views])
    alike = shortlist(corpus.words[:left_size], corpus.words[left_size:], 5, texts_read=2000)
    across = sparse.block_array([[None, alike], [alike.T, None]], format="csr")
    pull = 1.5 * rows_summing_to_one(corpus.edges) + 0.45 * rows_summing_to_one(across)
    for _ in range(max(len(places) // 1000, 1).bit_length()):
        places = unit_rows(places + pull @ places)
    return places


def _principal_components(vectors: Singles, count: int) -> Singles:
    mean = vectors.mean(axis=0)
    covariance = vectors.T @ vectors / len(vectors) - np.outer(mean, mean)
    return vectors @ np.linalg.eigh(covariance)[1][:, -count:]


def clusters(places: Singles, members: Ints, size: int) -> Iterator[Ints]:
    """Halve by 2-means until the parts are small enough, never more unevenly than 1 to 3."""
    if len(members) <= size:
        yield np.sort(members)
        return
    for half in _halves(places[members]):
        yield from clusters(places, members[half], size)


def _halves(points: Singles) -> list[Ints]:
    points -= points.mean(axis=0)
    along = points @ points[0]
    for _ in range(10):
        along = points @ (np.sign(along) @ points)
    cut = np.clip((along < 0).sum(), -(-len(points) // 4), 3 * len(points) // 4)
    return np.split(np.argsort(along, kind="stable"), [cut])


class Region:
    """One shop's products, in cells of like ones."""

    def __init__(self, places: Singles, members: Ints) -> None:
        self._places = places
        self._cells = list(clusters(places, members, _CELL_SIZE))
        self._centres = unit_rows(np.array([places[cell].mean(axis=0) for cell in self._cells]))

    def closest(self, seekers: Ints, count: int, apart_from: Ints | None = None) -> Ints:
        """The `count` members that come nearest to being some seeker's best match."""
        taken = np.empty(0, np.int64) if apart_from is None else apart_from
        points = self._places[seekers]
        cells = [self._cells[cell] for cell in _by_shortfall(points, self._centres)]
        offered = np.setdiff1d(np.concatenate(cells)[: _SHORTLIST * count + len(taken)], taken)
        if len(offered) <= count:
            return offered
        return np.sort(offered[_by_shortfall(points, self._places[offered])[:count]])


def _by_shortfall(seekers: Singles, offers: Singles) -> Ints:
    shortfall = np.full(len(offers), np.inf, np.float32)
    for block in row_blocks(len(seekers), len(offers)):
        likeness = seekers[block] @ offers.T
        shortfall = np.minimum(shortfall, (likeness.max(axis=1)[:, None] - likeness).min(axis=0))
    return np.argsort(shortfall, kind="stable")
