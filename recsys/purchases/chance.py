"""How many of X's buyers would have bought Y if the two were unrelated."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys.arrays import Floats
from recsys.purchases.loops.rows import Array, Rows


class Chance(NamedTuple):
    """E_XY is the sum, over the customers who bought X, of `table[level of Y, customer's size]`.

    Few distinct popularities and history sizes exist, so each chance is computed once.
    """

    table: Floats
    levels: Array
    """Each item's row of the table. A higher level is more popular."""
    buyers: Rows
    """Each item's customers, with their columns of the table as values."""


def corrected_chance(counts: sparse.csr_array) -> Chance:
    """The article's 1 − (1 − P_Y)^|c|: each of c's purchases other than X is one chance at Y."""
    buyers = sparse.csr_array(counts.T)
    purchases, levels = _distinct(buyers.sum(axis=1))
    other_purchases = counts.sum(axis=1).astype(np.int32)[buyers.indices] - buyers.data
    sizes, buyers.data = _distinct(other_purchases)
    # A shop with one item has P_Y = 1, and no pair that would need it.
    share = np.minimum(purchases / counts.data.sum(), np.nextafter(1, 0))
    # The article expands this as a polynomial in P_Y, whose terms cancel for heavy buyers.
    table = -np.expm1(np.outer(np.log1p(-share), sizes))
    return Chance(table, levels, Rows.of(buyers))


def naive_chance(counts: sparse.csr_array) -> Chance:
    """The expectation of 2003: every customer is as likely to buy Y as any other."""
    buyers = sparse.csr_array(counts.T)
    customers, levels = _distinct(np.diff(buyers.indptr))
    buyers.data = np.zeros(buyers.nnz, np.uint32)
    share = customers / np.count_nonzero(np.diff(counts.indptr))
    return Chance(share.reshape(-1, 1), levels, Rows.of(buyers))


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for small whole numbers and without sorting them."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1).astype(np.uint32)[numbers]
