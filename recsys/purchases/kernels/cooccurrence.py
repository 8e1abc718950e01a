"""The co-occurrence graph of items, weighted by the distance between two purchases in a history."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.kernels.csr import Array, Csr, compiled, square_matrix, top_k_rows
from recsys.purchases.kernels.memory import AHEAD, CACHE_LINE, prefetch
from recsys.purchases.kernels.selection import select_top

_TIMES_A_LINE = CACHE_LINE // 8


class _Histories(NamedTuple):
    customer: Array
    starts: Array
    """Each customer's first purchase, and at the end their number."""
    item: Array
    weight: Array
    position: Array
    """The middle of the purchase's basket, counted in half purchases."""
    basket_distance: Array
    """The mean distance between two purchases of that basket."""
    time: Floats


def cooccurrence_graph(
    orders: Orders, weights: Floats, by_distance: bool, days: float, window: int, top: int
) -> sparse.csr_array:
    """Each item's `top` neighbours, summed over a customer's purchases at most `window` apart.

    A pair counts the product of its `weights`; `by_distance`, divided by its distance in
    purchases; and with `days`, half as much when that many days lie between the two.
    """
    basket = orders.basket if by_distance else orders.customer
    sizes, items = np.bincount(basket), len(orders.items)
    histories = _Histories(
        orders.customer,
        np.append(0, np.cumsum(np.bincount(orders.customer))).astype(np.int32),
        orders.item.view(np.uint32),
        weights.astype(np.float32),
        (2 * np.cumsum(sizes) - sizes).astype(np.int32)[basket],
        ((sizes + 1) / 3).astype(np.float32)[basket],
        orders.moment / days if days and orders.timed else np.zeros(len(orders)),
    )
    entries = np.ones(len(orders), bool), (orders.item, np.arange(len(orders), dtype=np.int32))
    given = Csr.of(sparse.csr_array(entries, shape=(items, len(orders)))), histories, window
    return square_matrix(*top_k_rows(_neighbours, (items, items), top, [np.float32], *given))


@compiled
def _neighbours(
    start: int, top: int, out: tuple[Array, ...], purchases: Csr, histories: _Histories, window: int
) -> None:
    customer, starts, item, weight, position, basket_distance, time = histories
    items, used, last = len(purchases.indptr) - 1, 0, len(item) - 1
    lengths, related, best = out
    sums, scores = np.zeros(items, np.float32), np.empty(items, np.float32)
    seen, terms = np.empty(items + 1, np.uint32), np.empty(2 * window + 1, np.float32)
    for x in range(start, start + len(lengths)):
        found, sums[x] = np.uint32(0), 1  # an item is unseen while its sum is zero
        for entry in range(purchases.indptr[x], purchases.indptr[x + 1]):
            prefetch(customer, purchases.indices[min(entry + AHEAD, last)])
            upcoming = np.intp(purchases.indices[min(entry + AHEAD // 2, last)])
            prefetch(starts, customer[upcoming])
            prefetch(basket_distance, upcoming)
            for near in (upcoming - _TIMES_A_LINE, upcoming, upcoming + _TIMES_A_LINE):
                prefetch(item, near)
                prefetch(weight, near)
                prefetch(position, near)
                prefetch(time, near)
            own = np.intp(purchases.indices[entry])
            first = np.uint32(max(starts[customer[own]], own - window))
            count = np.uint32(min(starts[customer[own] + 1], own + window + 1) - first)
            mass, place, inner, moment = weight[own], position[own], basket_distance[own], time[own]
            for at in range(count):  # on its own, so that it vectorises
                apart = np.float32(abs(position[first + at] - place)) * np.float32(0.5)
                delay = np.float32(1 + abs(time[first + at] - moment))
                terms[at] = mass * weight[first + at] / ((apart if apart else inner) * delay)
            for at in range(count):
                seen[found] = y = item[first + at]
                earlier = sums[y]
                found += np.uint32((earlier == 0) & (terms[at] > 0))
                sums[y] = earlier + terms[at]
        for at in range(found):
            scores[at], sums[seen[at]] = sums[seen[at]], 0
        sums[x] = 0
        lengths[x - start] = select_top(related[used:], best[used:], seen, scores[:found], top)
        used += lengths[x - start]
