"""JSON that recursive code can safely walk."""

import json
from typing import Any

MAX_DEPTH = 200


class ShallowDecoder(json.JSONDecoder):
    """Raises `RecursionError` beyond `MAX_DEPTH`.

    The standard decoder stops only at the end of the C stack, far past Python's recursion limit.
    """

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        value, end = super().raw_decode(s, idx)
        if s.count("[", idx, end) + s.count("{", idx, end) > MAX_DEPTH and _is_too_deep(value):
            raise RecursionError("JSON is nested too deeply")
        return value, end


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, (dict, list))
        ]
    return bool(level)
