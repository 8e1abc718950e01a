"""The leading eigenvectors of a large symmetric matrix, roughly and fast."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from recsys.purchases.loops.rows import Array, on_all_cores

_BLOCK = 2048


def leading_eigenvectors(
    times: Callable[[Array], Array], size: int, rank: int, rounds: int, steps: int = 1
) -> tuple[Array, Array]:
    """Values in falling order and their vectors, by subspace iteration on the product `times`.

    Each round takes `steps` products; more than one suits only values that are close together.
    """
    basis = np.random.default_rng(0).standard_normal((size, min(rank, size)), dtype=np.float32)
    for _ in range(rounds):
        for _ in range(steps):
            basis = times(basis)
        basis = _orthonormal(basis)
    values, rotation = np.linalg.eigh(basis.T @ times(basis))
    return values[::-1], basis @ np.ascontiguousarray(rotation[:, ::-1])


def spread(graph: sparse.csr_array, vectors: Array) -> Array:
    """graph @ vectors, on all cores."""
    result = np.empty((graph.shape[0], vectors.shape[1]), np.float32)

    def fill(start: int) -> None:
        result[start : start + _BLOCK] = graph[start : start + _BLOCK] @ vectors

    list(on_all_cores(fill, range(0, len(result), _BLOCK)))
    return result


def _orthonormal(vectors: Array) -> Array:
    """A basis of the same span, without the directions that are lost in rounding."""
    squares, rotation = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    real = squares > 1e-6 * squares.max(initial=0)
    return vectors @ (rotation[:, real] / np.sqrt(squares[real])).astype(np.float32)
