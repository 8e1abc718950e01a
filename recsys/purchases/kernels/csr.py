"""What the kernels share: CSR matrices, and blocks of their rows as parallel tasks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dataset.errors import InputError
from recsys.core.parallel import parallel_map

MAX_ENTRIES = 500_000_000

Array = NDArray[Any]


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiled on first use and kept on disk. Sums may be reordered, so that they vectorise."""
    jit = numba.njit(nogil=True, error_model="numpy", fastmath={"reassoc"})(function)
    with suppress(RuntimeError):  # neither the installation nor the home folder can be written
        jit.enable_caching()
    return cast(Function, jit)


class Csr(NamedTuple):
    """A sparse matrix for compiled code. Unsigned indices spare it a test for negative ones."""

    indptr: NDArray[np.uint32]
    indices: NDArray[np.uint32]
    data: Array

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Csr:
        indptr, indices = (i.astype(np.int32, copy=False) for i in (matrix.indptr, matrix.indices))
        return cls(indptr.view(np.uint32), indices.view(np.uint32), matrix.data)


def map_blocks[Result](
    function: Callable[..., Result], rows: int, *arguments: object
) -> list[Result]:
    """`function(*arguments, start, stop)` for each block of rows, whatever the number of jobs."""
    step = min(max(rows // 32, 64), 4096)
    task = partial(function, *arguments)
    if rows <= step:
        return [task(0, rows)]
    return parallel_map(task, range(0, rows, step), [*range(step, rows, step), rows])


def top_k_rows(
    kernel: Callable[..., None],
    shape: tuple[int, int],
    top: int,
    dtypes: Sequence[type],
    *arguments: object,
) -> list[Array]:
    """Each row's length and, row after row, its columns and a value of each of the `dtypes`.

    `kernel(start, top, out, *arguments)` fills those arrays, `out`, for the rows from `start`.
    """
    rows, top = shape[0], min(top, shape[1])
    if rows * top > MAX_ENTRIES:
        raise InputError(f"{top:,} for each of {rows:,} is over {MAX_ENTRIES:,} rows; lower top")

    def block(start: int, stop: int) -> list[Array]:
        lengths = np.zeros(stop - start, np.int32)
        entries: list[Array] = [np.empty(len(lengths) * top, d) for d in (np.uint32, *dtypes)]
        kernel(start, top, (lengths, *entries), *arguments)
        return [lengths, *(array[: lengths.sum()] for array in entries)]

    return [np.concatenate(parts) for parts in zip(*map_blocks(block, rows), strict=True)]


def square_matrix(lengths: Array, columns: Array, values: Array) -> sparse.csr_array:
    """The matrix whose rows a kernel returned. Each row keeps its order, which is best first."""
    indptr = np.append(0, np.cumsum(lengths)).astype(np.int32)
    return sparse.csr_array((values, columns.view(np.int32), indptr), shape=(len(lengths),) * 2)


@compiled
def value_counts(numbers: Array, zeros: Array) -> tuple[Array, Array]:
    """The distinct numbers and how often each occurs. `zeros` is scratch space, and is restored."""
    distinct, found = np.empty(min(len(numbers), len(zeros)) + 1, np.uint32), np.uint64(0)
    for number in numbers:
        earlier = zeros[number]
        zeros[number], distinct[found] = earlier + 1, number
        found += np.uint64(earlier == 0)
    counts = np.empty(found)
    for at in range(found):
        counts[at], zeros[distinct[at]] = zeros[distinct[at]], 0
    return distinct[:found], counts
