"""Each history's best items: the sum of its items' rows in the table, then what sells now."""

import numpy as np

from recsys.purchases.loops.rows import Array, Rows, best_of_rows, compiled
from recsys.purchases.loops.selection import keep_best

NO_CAUSE = -1


def look_up(
    histories: Rows, table: Rows, sellers: tuple[Array, Array], top: int, repeats: bool
) -> list[Array]:
    """How many items each history gets and, one after another, the items, scores and causes.

    `sellers` are items and their demand, best first. A cause is the bought item that adds most.
    """
    shape = len(histories.starts) - 1, len(table.starts) - 1
    values = [np.float32, np.int32]
    return best_of_rows(_best, shape, top, values, histories, table, *sellers, repeats)


@compiled
def _best(
    start: int,
    top: int,
    out: tuple[Array, ...],
    histories: Rows,
    table: Rows,
    sellers: Array,
    demand: Array,
    repeats: bool,
) -> None:
    lengths, suggested, best, because = out
    # `place` is never cleared, as one basket has no time for that: it is right if `met` agrees.
    items = len(table.starts) - 1
    place, met = np.empty(items, np.uint32), np.empty(items, np.uint32)
    sums, most = np.empty(items, np.float32), np.empty(items, np.float32)
    cause = np.empty(items, np.int32)
    used = 0
    for customer in range(start, start + len(lengths)):
        history = range(histories.starts[customer], histories.starts[customer + 1])
        found = 0
        if not repeats:
            for entry in history:
                x = histories.columns[entry]
                place[x], met[found], sums[found], most[found] = found, x, -np.inf, 0
                found += 1
        for entry in history:
            x, weight = histories.columns[entry], histories.values[entry]
            for pair in range(table.starts[x], table.starts[x + 1]):
                y, share = table.columns[pair], weight * table.values[pair]
                at = place[y]
                if at >= found or met[at] != y:
                    at = np.uint32(found)
                    place[y], met[at], sums[at], most[at] = at, y, 0, 0
                    found += 1
                sums[at] += share
                if share > most[at]:
                    most[at], cause[at] = share, x

        first, end = used, used + top
        used += keep_best(suggested[first:end], best[first:end], met, sums[:found])
        for row in range(first, used):
            because[row] = cause[place[suggested[row]]]
        ceiling = best[used - 1] / 2 if used > first else 1.0
        for seller in range(len(sellers)):
            if used == end:
                break
            y = sellers[seller]
            if place[y] >= found or met[place[y]] != y or sums[place[y]] == 0:
                suggested[used], best[used], because[used] = y, ceiling * demand[seller], NO_CAUSE
                used += 1
        lengths[customer - start] = used - first
