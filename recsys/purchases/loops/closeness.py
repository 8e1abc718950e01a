"""A graph of items, in which purchases that lie close together in a history count the most."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.loops.rows import Array, Rows, best_of_rows, compiled, square_matrix
from recsys.purchases.loops.selection import keep_best

_REACH = 100
"""Purchases further apart in a history add next to nothing, and would cost its length squared."""


class _Histories(NamedTuple):
    customer: Array
    item: Array
    weight: Array
    place: Array
    """The middle of the purchase's basket, counted in half purchases."""
    spread: Array
    """The mean distance between two purchases of that basket."""
    time: Floats


def closeness_graph(
    orders: Orders, weights: Floats, by_place: bool, days: float, neighbours: int
) -> sparse.csr_array:
    """Each item's strongest `neighbours`, summed over the pairs of purchases of one customer.

    A pair counts the product of its `weights`; `by_place`, divided by its distance in purchases;
    and with `days`, half as much when that many days lie between the two.
    """
    basket = orders.basket if by_place else orders.customer
    sizes = np.bincount(basket)
    histories = _Histories(
        orders.customer,
        orders.item.view(np.uint32),
        weights.astype(np.float32),
        (2 * np.cumsum(sizes) - sizes).astype(np.int32)[basket],
        ((sizes + 1) / 3).astype(np.float32)[basket],
        orders.moment / days if days and orders.timed else np.zeros(len(orders)),
    )
    purchases = sparse.csr_array(
        (np.ones(len(orders), bool), (orders.item, np.arange(len(orders), dtype=np.int32))),
        shape=(len(orders.items), len(orders)),
    )
    shape = len(orders.items), len(orders.items)
    rows = best_of_rows(_strongest, shape, neighbours, [np.float32], Rows.of(purchases), histories)
    return square_matrix(*rows)


@compiled
def _strongest(
    start: int, top: int, out: tuple[Array, ...], purchases: Rows, histories: _Histories
) -> None:
    customer, item, weight, place, spread, time = histories
    items = len(purchases.starts) - 1
    lengths, related, best = out
    sums, scores = np.zeros(items, np.float32), np.empty(items, np.float32)
    met, met_by = np.empty(items + 1, np.uint32), np.full(items, -1, np.int32)
    used = 0
    for x in range(start, start + len(lengths)):
        found, met_by[x] = np.uint32(0), x
        for own in purchases.columns[purchases.starts[x] : purchases.starts[x + 1]]:
            for step in (-1, 1):
                for other in range(own + step, own + step * (_REACH + 1), step):
                    if not 0 <= other < len(item) or customer[other] != customer[own]:
                        break
                    distance = abs(place[other] - place[own]) / 2 or spread[own]
                    delay = 1 + abs(time[other] - time[own])
                    y = item[other]
                    met[found] = y
                    found += np.uint32(met_by[y] != x)
                    met_by[y] = x
                    sums[y] += weight[own] * weight[other] / (distance * delay)
        sums[x] = 0
        for at in range(found):
            scores[at], sums[met[at]] = sums[met[at]], 0
        held = keep_best(related[used : used + top], best[used : used + top], met, scores[:found])
        lengths[x - start] = held
        used += held
