"""Observed and expected co-occurrence counts of pairs that have already been chosen."""

import numpy as np
import pandas as pd

from dataset.orders import Orders
from recsys.purchases.expected_counts import ExpectedCounts, corrected_expectation, expected_count
from recsys.purchases.kernels.csr import Array, Csr, compiled, map_blocks, value_counts
from recsys.purchases.kernels.memory import AHEAD, CACHE_LINE, prefetch
from recsys.purchases.ranked_pairs import pairs_matrix

_BINARY_SEARCH_STEPS = 16


def with_counts(pairs: pd.DataFrame, orders: Orders) -> pd.DataFrame:
    """Add `observed` and `expected`, unless the score came with its own, and `after` and `before`.

    Those two count the customers who first bought the related item after, or before, the item.
    """
    if "after" in pairs:
        return pairs
    items = len(orders.items)
    firsts = Csr.of(orders.counts)._replace(data=orders.least(orders.moment))
    given = Csr.of(pairs_matrix(pairs, items)), firsts, corrected_expectation(orders.counts)
    columns = map(np.concatenate, zip(*map_blocks(_count, items, *given), strict=True))
    counts = zip(("observed", "expected", "after", "before"), columns, strict=True)
    return pairs.assign(**{name: column for name, column in counts if name not in pairs})


@compiled
def _count(
    pairs: Csr, firsts: Csr, expectation: ExpectedCounts, start: int, stop: int
) -> tuple[Array, ...]:
    probabilities, levels, buyers = expectation
    offset, size = np.int64(pairs.indptr[start]), pairs.indptr[stop] - pairs.indptr[start]
    (observed, after, before), expected = np.zeros((3, size), np.int32), np.empty(size)
    pair_of, zeros = np.full(len(levels), -1, np.int32), np.zeros(probabilities.shape[1], np.int32)
    for x in range(start, stop):
        own = slice(buyers.indptr[x], buyers.indptr[x + 1])
        sizes, customers = value_counts(buyers.data[own], zeros)
        related = pairs.indices[pairs.indptr[x] : pairs.indptr[x + 1]]
        for pair, y in enumerate(related, pairs.indptr[x] - offset):
            pair_of[y] = pair
            expected[pair] = expected_count(probabilities, levels[y], sizes, customers)
        for entry in range(own.start, own.stop):
            customer, last = buyers.indices[entry], len(buyers.indices) - 1
            prefetch(firsts.indptr, buyers.indices[min(entry + AHEAD, last)])
            upcoming = firsts.indptr[buyers.indices[min(entry + AHEAD // 2, last)]]
            for line in (0, CACHE_LINE):
                prefetch(firsts.indices, upcoming + line // firsts.indices.itemsize)
                prefetch(firsts.data, upcoming + line // firsts.data.itemsize)
            history = slice(firsts.indptr[customer], firsts.indptr[customer + 1])
            items, moments = firsts.indices[history], firsts.data[history]
            when = moments[_position(items, x)]
            # A long history is searched for each pair, and a short one is scanned.
            is_long = len(items) > _BINARY_SEARCH_STEPS * len(related)
            for step in range(len(related) if is_long else len(items)):
                at = _position(items, related[step]) if is_long else step
                pair = pair_of[items[at]] if at >= 0 else -1
                if pair >= 0:
                    observed[pair] += 1
                    after[pair] += moments[at] > when
                    before[pair] += moments[at] < when
        pair_of[related] = -1
    return observed, expected, after, before


@compiled
def _position(items: Array, item: int) -> int:
    """Where an item stands among sorted ones; -1 if it does not."""
    at = int(np.searchsorted(items, item))
    return at if at < len(items) and items[at] == item else -1
