"""Which of the scored pairs to call links."""

import numpy as np
from scipy import sparse

from recsys.arrays import Floats, Mask
from recsys.pairs import Pairs

_LINKS_AMONG_CANDIDATES = 0.85
_LOWEST_BAR = 0.03
_ROUNDS = 6


def choose_links(
    pairs: Pairs, left: sparse.csr_array, right: sparse.csr_array, spread: float
) -> Pairs:
    """The pairs with the best expected F1, tilted by `spread` to where no link is near yet."""
    bar = max(_best_threshold(pairs.scores), _LOWEST_BAR)
    pairs = pairs[pairs.scores >= bar / 10]
    if not len(pairs.scores):
        return pairs
    chosen = pairs.scores >= bar
    for _ in range(_ROUNDS):
        unreached = pairs.scores * (_around(pairs, chosen.astype(float), left, right) == 0)
        worth = pairs.scores + spread * _around(pairs, unreached, left, right)
        chosen |= _leaders(pairs, np.where(~chosen & (worth >= bar), worth, 0))
    return pairs[chosen]


def _best_threshold(probabilities: Floats) -> float:
    """A pair raises the expected F1 if its probability is above half of the best F1."""
    hits = np.cumsum(np.sort(probabilities)[::-1])
    links = hits[-1] / _LINKS_AMONG_CANDIDATES
    return float((hits / (np.arange(1, len(hits) + 1) + links)).max())


def _around(
    pairs: Pairs, values: Floats, left: sparse.csr_array, right: sparse.csr_array
) -> Floats:
    """For each pair, the sum of `values` over it and the pairs one edge away at either end."""
    some = values > 0
    cells = pairs.rows[some], pairs.columns[some]
    matrix = sparse.csr_array((values[some], cells), shape=(left.shape[0], right.shape[0]))
    sums = matrix + left @ matrix + matrix @ right
    sums.sort_indices()
    return sums[pairs.rows, pairs.columns]


def _leaders(pairs: Pairs, worth: Floats) -> Mask:
    """Pairs that are the best of their row and column. Taking more at once would count twice."""
    leading = worth > 0
    for ends in (pairs.rows, pairs.columns):
        best = np.zeros(ends.max() + 1)
        np.maximum.at(best, ends, worth)
        leading &= worth == best[ends]
    return leading
