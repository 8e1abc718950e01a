"""Tables as the page unpacks them. Packed, shops' text is small and cannot be taken for markup."""

import base64
import gzip
import json
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recsys.core.parallel import parallel_map

Table = dict[str, NDArray[np.object_]]
"""Columns of plain Python values, of which pieces are far quicker to take than from a DataFrame."""


def packed(tables: Mapping[str, pd.DataFrame], **facts: Any) -> str:
    """JSON, gzipped, in Base64. A table is given column by column."""
    return _packed({name: _plain(table) for name, table in tables.items()}, **facts)


def packed_in_blocks(
    tables: Mapping[str, pd.DataFrame], key: str, size: int, blocks: int
) -> list[str]:
    """As `packed`, block by block. A row is in block number `key // size`."""
    plain = {name: _plain(table) for name, table in tables.items()}
    rows = {
        name: table.groupby(table[key].to_numpy() // size).indices for name, table in tables.items()
    }

    def block(number: int) -> str:
        return _packed(
            {
                name: {c: cells[rows[name].get(number, [])] for c, cells in table.items()}
                for name, table in plain.items()
            }
        )

    return parallel_map(block, range(blocks))


def _packed(tables: Mapping[str, Table], **facts: Any) -> str:
    columns = {
        name: {c: _column(table[c].tolist()) for c in table} for name, table in tables.items()
    }
    text = json.dumps({"tables": columns, **facts}, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _column(cells: list[Any]) -> dict[str, list[Any]]:
    """With dictionary encoding if most cells repeat. A cell that is a list must be a tuple."""
    if cells and not isinstance(cells[0], int | float):
        distinct = dict.fromkeys(cells)
        if 2 * len(distinct) < len(cells):
            code_of = dict(zip(distinct, count(), strict=False))
            return {"values": list(distinct), "codes": list(map(code_of.__getitem__, cells))}
    return {"values": cells}


def _plain(table: pd.DataFrame) -> Table:
    return {
        name: np.where(table[name].notna(), table[name].astype(object), np.array(None))
        for name in table.columns
    }


def by_row(values: pd.Series, rows: int) -> pd.Series:
    """A cell for each row, with the values that have that row as their index."""
    cells: list[tuple[Any, ...]] = [()] * rows
    for row, value in zip(values.index.tolist(), values.tolist(), strict=True):
        cells[row] += (value,)
    return pd.Series(cells, dtype=object)
