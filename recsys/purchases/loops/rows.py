"""What the compiled loops share: each fills the best few columns of a block of rows.

Numba notices a change only in a loop's own file. After changing a function that another file's
loop calls, delete this folder's `__pycache__`.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dataset.errors import InputError

MAX_ENTRIES = 500_000_000

Array = NDArray[Any]
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiled on first use and kept on disk. Sums may be reordered, so that they vectorise."""
    loop = numba.njit(function, nogil=True, cache=True, error_model="numpy", fastmath={"reassoc"})
    return cast(Function, loop)


class Rows(NamedTuple):
    """A sparse matrix for compiled code. Unsigned indices spare it a test for negative ones."""

    starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    values: Array

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Rows":
        starts, columns = (
            index.astype(np.int32, copy=False).view(np.uint32)
            for index in (matrix.indptr, matrix.indices)
        )
        return cls(starts, columns, matrix.data)


def on_all_cores(job: Callable[[int], Result], starts: range) -> Iterator[Result]:
    """The results in order. One job alone is not worth a thread."""
    if len(starts) == 1:
        yield job(starts[0])
        return
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        yield from pool.map(job, starts)


def best_of_rows(
    loop: Callable[..., None],
    shape: tuple[int, int],
    top: int,
    values: Sequence[type],
    *arguments: object,
) -> list[Array]:
    """Each row's length and, row after row, its columns and each of its `values`.

    `loop(start, top, out, *arguments)` fills those arrays, `out`, for the block of rows from
    `start`. Blocks run on all cores.
    """
    rows, top = shape[0], min(top, shape[1])
    if rows * top > MAX_ENTRIES:
        raise InputError(f"{top:,} for each of {rows:,} is over {MAX_ENTRIES:,} rows; lower top")
    step = min(max(rows // 32, 64), 4096)
    lengths = np.zeros(rows, np.int32)
    # Room that no block writes to is never given memory.
    entries: list[Array] = [np.empty(rows * top, dtype) for dtype in (np.uint32, *values)]

    def fill(start: int) -> slice:
        own = lengths[start : start + step]
        loop(start, top, (own, *(array[start * top :] for array in entries)), *arguments)
        return slice(start * top, start * top + int(own.sum()))

    used = 0
    for filled in on_all_cores(fill, range(0, rows, step)):
        size = filled.stop - filled.start
        for array in entries:
            array[used : used + size] = array[filled]
        used += size
    for array in entries:
        array.resize(used, refcheck=False)
    return [lengths, *entries]


def square_matrix(lengths: Array, columns: Array, values: Array) -> sparse.csr_array:
    """The matrix whose rows the loops returned. Each row keeps its order, which is best first."""
    starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
    return sparse.csr_array((values, columns.view(np.int32), starts), shape=(len(lengths),) * 2)


@compiled
def list_once(numbers: Array, tally: Array, distinct: Array) -> np.int64:
    """Count the `numbers` in `tally`, list each once in `distinct`, and return how many."""
    found = np.uint64(0)
    for number in numbers:
        earlier = tally[number]
        tally[number], distinct[found] = earlier + 1, number
        found += np.uint64(earlier == 0)
    return np.int64(found)
