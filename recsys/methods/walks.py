"""Shoppers simulated by Topic-Sensitive PageRank, one starting from each product."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from recsys.core.arrays import Floats


def transition_matrix(adjacency: sparse.csr_array, appeal: Floats) -> sparse.csr_array:
    """Column j: where a shopper at j goes next, j included, in proportion to `appeal`."""
    weights = sparse.diags_array(appeal) @ (adjacency + sparse.eye_array(len(appeal)))
    return sparse.csr_array(weights @ sparse.diags_array(1 / weights.sum(axis=0)))


def walk_matrix(
    transitions: sparse.csr_array, *, steps: int, teleport: float, centre: bool
) -> LinearOperator:
    """The item-by-user matrix M of equation 8, as an operator: it is never held in memory.

    M is a polynomial in the transition matrix, so its transpose is the same walk run backwards.
    """
    onward = (1 - teleport) * transitions
    backward = sparse.csr_array(onward.T)

    def walk(step: sparse.csr_array, start: Floats) -> Floats:
        position, returning = start, teleport * start
        for _ in range(steps):
            position = step @ position
            position += returning
        return position

    def centred(users: Floats) -> Floats:
        # Taking each item's mean from M is the same as taking the mean from what M is applied to.
        return users - np.mean(users, axis=0) if centre else users

    def apply(users: Floats) -> Floats:
        return walk(onward, centred(users))

    def apply_transposed(items: Floats) -> Floats:
        return centred(walk(backward, items))

    return LinearOperator(
        transitions.shape,
        matvec=apply,
        matmat=apply,
        rmatvec=apply_transposed,
        rmatmat=apply_transposed,
        dtype=np.float64,
    )
