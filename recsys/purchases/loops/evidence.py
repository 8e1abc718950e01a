"""The counts behind pairs that have already been chosen."""

import numpy as np
import pandas as pd

from dataset.orders import Orders
from recsys.purchases.chance import Chance, corrected_chance
from recsys.purchases.loops.rows import Array, Rows, compiled, list_once, on_all_cores
from recsys.purchases.pairs import pairs_matrix

_BLOCK = 1024
_SEARCH_COST = 16


def with_evidence(pairs: pd.DataFrame, orders: Orders) -> pd.DataFrame:
    """Add `observed` and `expected`, unless the score came with its own, and `after` and `before`.

    Those two count the customers who first bought the related item after, or before, the item.
    """
    if "after" in pairs:
        return pairs
    items = len(orders.items)
    firsts = Rows.of(orders.counts)._replace(values=orders.least(orders.moment))
    given = Rows.of(pairs_matrix(pairs, items)), firsts, corrected_chance(orders.counts)
    observed, after, before = counts = np.zeros((3, len(pairs)), np.int32)
    expected = np.zeros(len(pairs))

    def fill(start: int) -> None:
        _count(start, min(start + _BLOCK, items), *given, counts, expected)

    list(on_all_cores(fill, range(0, items, _BLOCK)))
    if "observed" not in pairs:
        pairs = pairs.assign(observed=observed, expected=expected)
    return pairs.assign(after=after, before=before)


@compiled
def _count(
    start: int, stop: int, pairs: Rows, firsts: Rows, chance: Chance, counts: Array, expected: Array
) -> None:
    table, levels, buyers = chance
    pair_of = np.full(len(levels), -1, np.int32)
    tally, sizes = np.zeros(table.shape[1], np.int32), np.empty(table.shape[1] + 1, np.uint32)
    for x in range(start, stop):
        low, high = np.int64(pairs.starts[x]), np.int64(pairs.starts[x + 1])
        for pair in range(low, high):
            pair_of[pairs.columns[pair]] = pair
        for customer in buyers.columns[buyers.starts[x] : buyers.starts[x + 1]]:
            first, end = firsts.starts[customer], firsts.starts[customer + 1]
            items, moments = firsts.columns[first:end], firsts.values[first:end]
            when = moments[_find(items, x)]
            # A long history is searched for each pair, and a short one is read through.
            is_long = len(items) > _SEARCH_COST * (high - low)
            for step in range(high - low if is_long else len(items)):
                at = _find(items, pairs.columns[low + step]) if is_long else step
                found = pair_of[items[at]] if at >= 0 else -1
                if found >= 0:
                    counts[0, found] += 1
                    counts[1, found] += moments[at] > when
                    counts[2, found] += moments[at] < when

        distinct = list_once(buyers.values[buyers.starts[x] : buyers.starts[x + 1]], tally, sizes)
        for pair in range(low, high):
            y = pairs.columns[pair]
            pair_of[y] = -1
            for size in sizes[:distinct]:
                expected[pair] += tally[size] * table[levels[y], size]
        for size in sizes[:distinct]:
            tally[size] = 0


@compiled
def _find(items: Array, item: int) -> int:
    """Where an item stands among sorted ones; -1 if it does not."""
    low, high = 0, len(items) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < item else (low, middle)
    return low if items[low] == item else -1
