"""Alignment and prefetching: on a large shop, the kernels otherwise mostly wait for memory."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from recsys.purchases.kernels.csr import Array

CACHE_LINE = 64
"""Bytes."""
AHEAD = 8
"""Turns of a loop, in which a fetch from memory has time to arrive."""


def aligned(vectors: Array) -> Array:
    """A float32 copy that starts on a cache line. In NumPy's own, each row touches one more."""
    room = np.empty(vectors.size + CACHE_LINE, np.float32)
    skipped = -room.ctypes.data % CACHE_LINE // room.itemsize
    copy = room[skipped : skipped + vectors.size].reshape(vectors.shape)
    copy[:] = vectors
    return copy


def _prefetch(_context: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], function_type)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), byte)
        # For reading, into every level of the cache, as data.
        flags = flag(0), flag(3), flag(1)
        builder.call(function, [address, *flags])

    return types.void(array, types.intp), generate


prefetch = cast(Callable[[Array, Any], None], intrinsic(_prefetch))
"""In a kernel, start loading the entry at an offset in a contiguous array. Any offset is safe."""
