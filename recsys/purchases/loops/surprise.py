"""The article's scores, (N_XY − E_XY) / E_XY^power, for the best few Y of every X.

An exact E_XY is a sum over X's buyers, too slow for every Y. But it grows with Y's popularity, so
its values at a few popularities bound every score from both sides, and only the pairs that these
bounds leave in the running are computed exactly.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats
from recsys.purchases.chance import Chance
from recsys.purchases.loops.rows import Array, Rows, best_of_rows, compiled, list_once
from recsys.purchases.loops.selection import column_of, cutoff, key_of, rank_into
from recsys.purchases.pairs import pairs_frame

_BANDS = 63
_ROUNDING = 1e-5
"""The bounds are single precision; widening them by this share keeps them bounds."""


def surprising_pairs(
    counts: sparse.csr_array, chance: Chance, power: float, top: int
) -> pd.DataFrame:
    """For each item, the `top` items with the highest positive score."""
    levels = len(chance.table)
    edges = np.unique(np.geomspace(1, levels, _BANDS + 1).round().astype(int) - 1)
    bands = (np.searchsorted(edges, chance.levels, side="right") - 1).astype(np.uint8)
    at_edges = np.ascontiguousarray(chance.table[np.append(edges, levels - 1)].T)
    given = Rows.of(counts), chance, bands, at_edges, float(power)
    lengths, related, score, observed, expected = best_of_rows(
        _best, (len(bands), len(bands)), top, [np.float64, np.int32, np.float64], *given
    )
    return pairs_frame(lengths, related, score=score, observed=observed, expected=expected)


@compiled
def _divisor(expected: float, power: float) -> float:
    return np.sqrt(expected) if power == 0.5 else expected if power == 1 else 1.0


@compiled
def _count_together(
    x: int, bought: Rows, buyers: Rows, tally: Array, met: Array, together: Array
) -> np.int64:
    """List each Y that X's buyers bought in `met` and N_XY in `together`; return how many."""
    starts, columns = bought.starts, bought.columns
    customers = buyers.columns[buyers.starts[x] : buyers.starts[x + 1]]
    # Looking at both ends of every history first also fetches them from memory side by side.
    work, low, high = 0, np.uint32(x), np.uint32(x)
    for customer in customers:
        first, end = starts[customer], starts[customer + 1]
        work += end - first
        low, high = min(low, columns[first]), max(high, columns[end - 1])

    found = np.uint64(0)
    if work > high - low:  # one sweep afterwards is cheaper than listing as we go
        for customer in customers:
            for at in range(starts[customer], starts[customer + 1]):
                tally[columns[at]] += 1
        tally[x] = 0
        for y in range(low, np.uint32(high + 1)):
            met[found], together[found] = y, tally[y]
            found += np.uint64(tally[y] > 0)
        tally[low : high + 1] = 0
    else:
        tally[x] = 1
        for customer in customers:
            for at in range(starts[customer], starts[customer + 1]):
                y = columns[at]
                earlier = tally[y]
                tally[y], met[found] = earlier + 1, y
                found += np.uint64(earlier == 0)
        tally[x] = 0
        for at in range(found):
            together[at], tally[met[at]] = tally[met[at]], 0
    return np.int64(found)


@compiled
def _contenders(
    met: Array, together: Array, bands: Array, edges: Floats, power: float, top: int
) -> np.int64:
    """Move the pairs that may be among the `top` to the front, and return how many there are.

    `edges` holds E_XY for the least popular Y of each band, and lastly for the most popular.
    """
    scales = np.empty(len(edges))
    for band in range(len(edges)):
        scales[band] = 1 / _divisor(edges[band], power)
    upper, upper_scales = edges[1:], scales[1:]
    at_least = np.empty(len(met), np.float32)
    for at in range(len(met)):
        band = bands[met[at]]
        at_least[at] = (together[at] - upper[band]) * upper_scales[band]
    bar = cutoff(at_least, top)
    needed = np.empty(len(edges), np.int32)
    for band in range(len(edges)):
        needed[band] = (edges[band] + bar / scales[band]) * (1 - _ROUNDING)
    kept = np.uint64(0)
    for at in range(len(met)):
        if together[at] > needed[bands[met[at]]]:
            met[kept], together[kept] = met[at], together[at]
            kept += np.uint64(1)
    return np.int64(kept)


@compiled
def _best(
    start: int,
    top: int,
    out: tuple[Array, ...],
    bought: Rows,
    chance: Chance,
    bands: Array,
    at_edges: Floats,
    power: float,
) -> None:
    table, levels, buyers = chance
    items, (level_count, size_count), edge_count = len(levels), table.shape, at_edges.shape[1]
    lengths, related, scores, observed, expected = out

    tally, their_scores = np.zeros(items, np.int32), np.empty(items)
    met, together = np.empty(items + 1, np.uint32), np.empty(items + 1, np.int32)
    size_tally, sizes = np.zeros(size_count, np.int32), np.empty(size_count + 1, np.uint32)
    customers, edges = np.empty(size_count), np.empty(edge_count)
    exact, divisor = np.empty(level_count), np.empty(level_count)
    level_tally, needed = np.zeros(level_count, np.int32), np.empty(level_count + 1, np.uint32)
    keys, ranked = np.empty(items, np.int64), np.empty(top, np.int64)

    used = 0
    for x in range(start, start + len(lengths)):
        found = _count_together(x, bought, buyers, tally, met, together)
        own_sizes = buyers.values[buyers.starts[x] : buyers.starts[x + 1]]
        distinct = list_once(own_sizes, size_tally, sizes)
        edges[:] = 0
        for at in range(distinct):
            size = sizes[at]
            customers[at] = weight = size_tally[size]
            size_tally[size] = 0
            for band in range(edge_count):
                edges[band] += weight * at_edges[size, band]
        found = _contenders(met[:found], together, bands, edges, power, top)

        their_levels = levels[met[:found]]
        for at in range(list_once(their_levels, level_tally, needed)):
            level, total = needed[at], 0.0
            for size in range(distinct):
                total += customers[size] * table[level, sizes[size]]
            exact[level], divisor[level], level_tally[level] = total, _divisor(total, power), 0

        kept = 0
        for at in range(found):
            level = their_levels[at]
            their_scores[at] = (together[at] - exact[level]) / divisor[level]
            keys[kept] = key_of(their_scores[at], at)
            kept += their_scores[at] > 0
        lengths[x - start] = rank_into(ranked, keys[:kept])
        for place in range(lengths[x - start]):
            best, row = column_of(ranked[place]), np.uint64(used + place)
            related[row], scores[row] = met[best], their_scores[best]
            observed[row], expected[row] = together[best], exact[their_levels[best]]
        used += lengths[x - start]
