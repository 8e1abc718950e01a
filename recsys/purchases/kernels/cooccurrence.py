"""The co-occurrence graph of items, weighted by the distance between two purchases in a history."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.kernels.csr import Array, Csr, compiled, square_matrix, top_k_rows
from recsys.purchases.kernels.selection import select_top


class _Histories(NamedTuple):
    customer: Array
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
    customer, item, weight, position, basket_distance, time = histories
    items, used = len(purchases.indptr) - 1, 0
    lengths, related, best = out
    sums, scores = np.zeros(items, np.float32), np.empty(items, np.float32)
    seen, seen_by = np.empty(items + 1, np.uint32), np.full(items, -1, np.int32)
    for x in range(start, start + len(lengths)):
        found, seen_by[x] = np.uint32(0), x
        for own in purchases.indices[purchases.indptr[x] : purchases.indptr[x + 1]]:
            for step in (-1, 1):
                for other in range(own + step, own + step * (window + 1), step):
                    if not 0 <= other < len(item) or customer[other] != customer[own]:
                        break
                    distance = abs(position[other] - position[own]) / 2 or basket_distance[own]
                    delay = 1 + abs(time[other] - time[own])
                    seen[found] = y = item[other]
                    found += np.uint32(seen_by[y] != x)
                    seen_by[y] = x
                    sums[y] += weight[own] * weight[other] / (distance * delay)
        for at in range(found):
            scores[at], sums[seen[at]] = sums[seen[at]], 0
        sums[x] = 0
        lengths[x - start] = select_top(related[used:], best[used:], seen, scores[:found], top)
        used += lengths[x - start]
