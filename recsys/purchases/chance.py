"""How many of X's buyers would have bought Y if the two were unrelated."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats
from recsys.purchases.loops.rows import Array, Rows


class Chance(NamedTuple):
    """E_XY is the sum, over the customers who bought X, of `table[level of Y, customer's size]`.

    Few distinct popularities and history sizes exist, so each chance is computed once.
    """

    table: Floats
    levels: Array
    """Each item's row of the table. A higher level is more popular; 2¹⁶ take two billion sales."""
    buyers: Rows
    """Each item's customers, with their columns of the table as values."""


def corrected_chance(counts: sparse.csr_array) -> Chance:
    """The article's 1 − (1 − P_Y)^|c|: each of c's purchases other than X is one chance at Y."""
    customers, items = (np.ones(size, np.int32) for size in counts.shape)
    purchases, levels = _distinct(customers @ counts)
    other_purchases = np.repeat(counts @ items, np.diff(counts.indptr))
    other_purchases -= counts.data
    sizes, size_of = _distinct(other_purchases)
    buyers = sparse.csc_array((size_of, counts.indices, counts.indptr), counts.shape[::-1]).tocsr()
    # A shop with one item has P_Y = 1, and no pair that would need it.
    share = np.minimum(purchases / purchases[levels].sum(), np.nextafter(1, 0))
    # The article expands this as a polynomial in P_Y, whose terms cancel for heavy buyers.
    table = np.outer(np.log1p(-share), sizes.astype(np.float64))
    np.negative(np.expm1(table, out=table), out=table)
    return Chance(table, levels.astype(np.uint16), Rows.of(buyers))


def naive_chance(counts: sparse.csr_array) -> Chance:
    """The expectation of 2003: every customer is as likely to buy Y as any other."""
    buyers = sparse.csr_array(counts.T)
    customers, levels = _distinct(np.diff(buyers.indptr))
    buyers.data = np.zeros(buyers.nnz, np.uint32)
    share = customers / np.count_nonzero(np.diff(counts.indptr))
    return Chance(share.reshape(-1, 1), levels.astype(np.uint16), Rows.of(buyers))


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for small whole numbers and without sorting them."""
    present = np.zeros(numbers.max() + 1, bool)
    present[numbers] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1).astype(np.uint32)[numbers]
