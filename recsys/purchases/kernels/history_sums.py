"""Each history's best items: the sum of its items' rows in the table, then the best sellers."""

import numpy as np

from recsys.purchases.kernels.csr import Array, Csr, compiled, top_k_rows
from recsys.purchases.kernels.selection import select_top

NO_CAUSE = -1


def top_for_histories(
    histories: Csr, table: Csr, fallback: tuple[Array, Array], top: int, repeats: bool
) -> list[Array]:
    """How many items each history gets and, one after another, the items, scores and causes.

    `fallback` is items and their demand, best first. A cause is the bought item that adds most.
    """
    shape = len(histories.indptr) - 1, len(table.indptr) - 1
    return top_k_rows(_sum, shape, top, [np.float32, np.int32], histories, table, fallback, repeats)


@compiled
def _sum(
    start: int,
    top: int,
    out: tuple[Array, ...],
    histories: Csr,
    table: Csr,
    fallback: tuple[Array, Array],
    repeats: bool,
) -> None:
    (lengths, suggested, best, because), (sellers, demand) = out, fallback
    items, used = len(table.indptr) - 1, 0
    # A sparse set, which needs no clearing: `slot[y]` is valid if `seen` points back to y.
    slot, seen = np.empty(items, np.uint32), np.empty(items, np.uint32)
    sums, most = np.empty(items, np.float32), np.empty(items, np.float32)
    cause = np.empty(items, np.int32)
    for customer in range(start, start + len(lengths)):
        history, found = range(histories.indptr[customer], histories.indptr[customer + 1]), 0
        if not repeats:
            for entry in history:
                x = histories.indices[entry]
                slot[x], seen[found], sums[found], most[found] = found, x, -np.inf, 0
                found += 1
        for entry in history:
            x, weight = histories.indices[entry], histories.data[entry]
            for pair in range(table.indptr[x], table.indptr[x + 1]):
                y, share = table.indices[pair], weight * table.data[pair]
                at = slot[y]
                if at >= found or seen[at] != y:
                    at = np.uint32(found)
                    slot[y], seen[at], sums[at], most[at] = at, y, 0, 0
                    found += 1
                sums[at] += share
                if share > most[at]:
                    most[at], cause[at] = share, x

        first = used
        used += select_top(suggested[first:], best[first:], seen, sums[:found], top)
        for row in range(first, used):
            because[row] = cause[slot[suggested[row]]]
        ceiling = best[used - 1] / 2 if used > first else 1.0
        for seller, y in enumerate(sellers):
            if used == first + top:
                break
            if slot[y] >= found or seen[slot[y]] != y or sums[slot[y]] == 0:
                suggested[used], best[used], because[used] = y, ceiling * demand[seller], NO_CAUSE
                used += 1
        lengths[customer - start] = used - first
