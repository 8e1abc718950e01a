"""E_XY: how many of X's buyers would have bought Y if the two were independent."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats
from recsys.purchases.kernels.csr import Array, Csr, compiled


class ExpectedCounts(NamedTuple):
    """E_XY is the sum, over X's buyers, of `probabilities[level of Y, size of buyer's history]`.

    Few distinct popularities and history sizes exist, so each probability is computed once.
    """

    probabilities: Floats
    levels: Array
    """Each item's row. A higher level is more popular; 2¹⁶ of them take two billion sales."""
    buyers: Csr
    """Each item's customers, with their columns of `probabilities` as values."""


def corrected_expectation(counts: sparse.csr_array) -> ExpectedCounts:
    """The article's 1 − (1 − P_Y)^|c|: each of c's purchases other than X is one trial for Y."""
    customers, items = (np.ones(size, np.int32) for size in counts.shape)
    purchases, levels = _distinct(customers @ counts)
    sizes, size_of = _distinct(np.repeat(counts @ items, np.diff(counts.indptr)) - counts.data)
    buyers = sparse.csc_array((size_of, counts.indices, counts.indptr), counts.shape[::-1]).tocsr()
    # A shop with one item has P_Y = 1, and no pair that would need it.
    share = np.minimum(purchases / purchases[levels].sum(), np.nextafter(1, 0))
    # The article expands this as a polynomial in P_Y, whose terms cancel for heavy buyers.
    probabilities = -np.expm1(np.outer(np.log1p(-share), sizes))
    return ExpectedCounts(probabilities, levels.astype(np.uint16), Csr.of(buyers))


def naive_expectation(counts: sparse.csr_array) -> ExpectedCounts:
    """The expectation of 2003: every customer is as likely to buy Y as any other."""
    buyers = sparse.csr_array(counts.T)
    customers, levels = _distinct(np.diff(buyers.indptr))
    buyers.data = np.zeros(buyers.nnz, np.uint32)
    share = customers / np.count_nonzero(np.diff(counts.indptr))
    return ExpectedCounts(share.reshape(-1, 1), levels.astype(np.uint16), Csr.of(buyers))


@compiled
def expected_count(probabilities: Floats, level: int, sizes: Array, customers: Floats) -> float:
    """E_XY, from Y's level and the number of X's `customers` with each of the history `sizes`."""
    total = 0.0
    for at in range(len(sizes)):
        total += customers[at] * probabilities[level, sizes[at]]
    return total


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for small whole numbers and without sorting them."""
    present = np.zeros(numbers.max() + 1, bool)
    present[numbers] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1).astype(np.uint32)[numbers]
