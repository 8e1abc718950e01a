"""Which of the scored pairs to call links."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Mask
from recsys.core.pairs import Pairs

_LINKS_AMONG_CANDIDATES = 0.85
_LOWEST_BAR = 0.03
_ROUNDS = 6
_COMPANY, _USUAL_SHARE = 0.3, 0.8


def choose_links(
    pairs: Pairs, left: sparse.csr_array, right: sparse.csr_array, spread: float
) -> Pairs:
    """The pairs with the best expected F1, tilted by `spread` to where no link is near yet."""
    bar = max(_best_threshold(pairs.scores), _LOWEST_BAR)
    pairs = pairs[pairs.scores >= bar / 40]
    merit = pairs.scores + _company(pairs, bar, left, right)
    contenders = pairs.scores >= bar / 10
    pairs, merit = pairs[contenders], merit[contenders]
    if not contenders.any():
        return pairs
    chosen = merit >= bar
    for _ in range(_ROUNDS):
        unreached = pairs.scores * (_around(pairs, chosen.astype(float), left, right) == 0)
        worth = merit + spread * _around(pairs, unreached, left, right)
        chosen |= _leaders(pairs, np.where(~chosen & (worth >= bar), worth, 0))
    return pairs[chosen]


def _best_threshold(probabilities: Floats) -> float:
    """A pair raises the expected F1 if its probability is above half of the best F1."""
    hits = np.cumsum(np.sort(probabilities)[::-1])
    links = hits[-1] / _LINKS_AMONG_CANDIDATES
    return float((hits / (np.arange(1, len(hits) + 1) + links)).max())


def _company(pairs: Pairs, bar: float, left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    """A bonus for a pair that is one edge from other likely ones, and a malus for a lone one."""
    likely = pairs.scores >= bar
    if not likely.any():
        return np.zeros(len(likely))
    link_nearby = -np.expm1(-_around(pairs, pairs.scores, left, right))
    return _COMPANY * (link_nearby - _USUAL_SHARE * link_nearby[likely].mean())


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
