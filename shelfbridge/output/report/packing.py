"""Tables as the page unpacks them. Packed, shops' text is small and cannot be taken for markup."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

import pandas as pd


def packed(tables: Mapping[str, pd.DataFrame], **facts: Any) -> str:
    """JSON, gzipped, in Base64. A table is given column by column."""
    columns = {name: {c: _column(table[c]) for c in table} for name, table in tables.items()}
    text = json.dumps({"tables": columns, **facts}, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _column(cells: pd.Series) -> dict[str, list[Any]]:
    """With dictionary encoding if most cells repeat. A cell that is a list must be a tuple."""
    if not pd.api.types.is_numeric_dtype(cells):
        codes, distinct = cells.factorize(use_na_sentinel=False)
        if 2 * len(distinct) < len(cells):
            return {"values": _plain(pd.Series(distinct)), "codes": codes.tolist()}
    return {"values": _plain(cells)}


def _plain(cells: pd.Series) -> list[Any]:
    return cells.astype(object).where(cells.notna(), None).tolist()


def by_row(values: pd.Series, rows: int) -> pd.Series:
    """A cell for each row, with the values that have that row as their index."""
    cells: list[tuple[Any, ...]] = [()] * rows
    for row, value in zip(values.index.tolist(), values.tolist(), strict=True):
        cells[row] += (value,)
    return pd.Series(cells, dtype=object)
