"""The article's scores, the residuals (N_XY − E_XY) / E_XY^power, for the top Y of every X.

An exact E_XY is a sum over X's buyers, too slow for every Y. But it grows with Y's popularity, so
its values at a few popularities bound every score from both sides, and only the pairs that these
bounds do not rule out are computed exactly.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats
from recsys.purchases.expected_counts import ExpectedCounts, expected_count
from recsys.purchases.kernels.csr import Array, Csr, compiled, top_k_rows, value_counts
from recsys.purchases.kernels.selection import column_of, key_of, sort_top, threshold
from recsys.purchases.ranked_pairs import pairs_frame

_BANDS = 63
_ROUNDING = 1e-5
"""The bounds are single precision; widening them by this share keeps them bounds."""


def top_residuals(
    counts: sparse.csr_array, expectation: ExpectedCounts, power: float, top: int
) -> pd.DataFrame:
    """For each item, the `top` items with the highest positive score."""
    levels = len(expectation.probabilities)
    edges = np.unique(np.geomspace(1, levels, _BANDS + 1).round().astype(int) - 1)
    bands = (np.searchsorted(edges, expectation.levels, side="right") - 1).astype(np.uint8)
    at_edges = np.ascontiguousarray(expectation.probabilities[np.append(edges, levels - 1)].T)
    given = Csr.of(counts), expectation, bands, at_edges, float(power)
    lengths, related, score, observed, expected = top_k_rows(
        _residuals, (len(bands), len(bands)), top, [np.float64, np.int32, np.float64], *given
    )
    return pairs_frame(lengths, related, score=score, observed=observed, expected=expected)


@compiled
def _divisor(expected: float, power: float) -> float:
    return np.sqrt(expected) if power == 0.5 else expected if power == 1 else 1.0


@compiled
def _count_together(
    x: int, bought: Csr, buyers: Csr, counts: Array, seen: Array, together: Array
) -> np.int64:
    """List each Y that X's buyers bought in `seen` and N_XY in `together`; return how many."""
    indptr, indices = bought.indptr, bought.indices
    customers = buyers.indices[buyers.indptr[x] : buyers.indptr[x + 1]]
    # Looking at both ends of every history first also fetches them from memory side by side.
    work, low, high = 0, np.uint32(x), np.uint32(x)
    for customer in customers:
        first, end = indptr[customer], indptr[customer + 1]
        work += end - first
        low, high = min(low, indices[first]), max(high, indices[end - 1])

    found = np.uint64(0)
    if work > high - low:  # one sweep afterwards is cheaper than listing as we go
        for customer in customers:
            for at in range(indptr[customer], indptr[customer + 1]):
                counts[indices[at]] += 1
        counts[x] = 0
        for y in range(low, np.uint32(high + 1)):
            seen[found], together[found] = y, counts[y]
            found += np.uint64(counts[y] > 0)
        counts[low : high + 1] = 0
    else:
        counts[x] = 1
        for customer in customers:
            for at in range(indptr[customer], indptr[customer + 1]):
                y = indices[at]
                earlier = counts[y]
                counts[y], seen[found] = earlier + 1, y
                found += np.uint64(earlier == 0)
        counts[x] = 0
        for at in range(found):
            together[at], counts[seen[at]] = counts[seen[at]], 0
    return np.int64(found)


@compiled
def _prune(
    seen: Array, together: Array, bands: Array, edges: Floats, power: float, top: int
) -> np.int64:
    """Move the pairs that may be among the `top` to the front, and return how many there are.

    `edges` holds E_XY for the least popular Y of each band, and lastly for the most popular.
    """
    scales = np.empty(len(edges))
    for band in range(len(edges)):
        scales[band] = 1 / _divisor(edges[band], power)
    upper, upper_scales = edges[1:], scales[1:]
    at_least = np.empty(len(seen), np.float32)
    for at in range(len(seen)):
        band = bands[seen[at]]
        at_least[at] = (together[at] - upper[band]) * upper_scales[band]
    least = threshold(at_least, top)
    needed = np.empty(len(edges), np.int32)
    for band in range(len(edges)):
        needed[band] = (edges[band] + least / scales[band]) * (1 - _ROUNDING)
    kept = np.uint64(0)
    for at in range(len(seen)):
        if together[at] > needed[bands[seen[at]]]:
            seen[kept], together[kept] = seen[at], together[at]
            kept += np.uint64(1)
    return np.int64(kept)


@compiled
def _residuals(
    start: int,
    top: int,
    out: tuple[Array, ...],
    bought: Csr,
    expectation: ExpectedCounts,
    bands: Array,
    at_edges: Floats,
    power: float,
) -> None:
    lengths, related, scores, observed, expected = out
    (probabilities, levels, buyers), items, used = expectation, len(bands), 0
    zeros = np.zeros(max(items, probabilities.shape[1]), np.int32)
    seen, together = np.empty(items + 1, np.uint32), np.empty(items + 1, np.int32)
    exact, divisor = np.empty(len(probabilities)), np.empty(len(probabilities))
    residuals, keys, ranked = np.empty(items), np.empty(items, np.int64), np.empty(top, np.int64)
    for x in range(start, start + len(lengths)):
        found = _count_together(x, bought, buyers, zeros, seen, together)
        sizes, customers = value_counts(buyers.data[buyers.indptr[x] : buyers.indptr[x + 1]], zeros)
        edges = np.zeros(at_edges.shape[1])
        for at in range(len(sizes)):
            size, weight = sizes[at], customers[at]
            for band in range(len(edges)):
                edges[band] += weight * at_edges[size, band]
        found = _prune(seen[:found], together, bands, edges, power, top)

        their_levels, kept = levels[seen[:found]], 0
        for level in value_counts(their_levels, zeros)[0]:
            exact[level] = expected_count(probabilities, level, sizes, customers)
            divisor[level] = _divisor(exact[level], power)
        for at in range(found):
            residuals[at] = (together[at] - exact[their_levels[at]]) / divisor[their_levels[at]]
            keys[kept] = key_of(residuals[at], at)
            kept += residuals[at] > 0
        lengths[x - start] = sort_top(ranked, keys[:kept])
        for rank in range(lengths[x - start]):
            best, row = column_of(ranked[rank]), np.uint64(used + rank)
            related[row], scores[row] = seen[best], residuals[best]
            observed[row], expected[row] = together[best], exact[their_levels[best]]
        used += lengths[x - start]
