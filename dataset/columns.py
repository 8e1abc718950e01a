"""The catalogue columns as DataFrame types, derived from `Product`."""

from collections.abc import Sequence
from typing import get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.product import Product

TEXT = pd.StringDtype(na_value=float("nan"))
TEXT_LIST = pd.ArrowDtype(pa.list_(pa.string()))
DECIMAL = pd.Float64Dtype()
COUNT = pd.Int64Dtype()
FLAG = pd.BooleanDtype()

_TYPES: dict[object, tuple[pd.api.extensions.ExtensionDtype, pa.DataType]] = {
    str: (TEXT, pa.large_string()),
    tuple[str, ...]: (TEXT_LIST, pa.list_(pa.string())),
    float | None: (DECIMAL, pa.float64()),
    int | None: (COUNT, pa.int64()),
    bool | None: (FLAG, pa.bool_()),
}
_DTYPES = {arrow_type: dtype for dtype, arrow_type in _TYPES.values()}
SCHEMA = pa.schema({name: _TYPES[hint][1] for name, hint in get_type_hints(Product).items()})
COLUMNS = {field.name: _DTYPES[field.type] for field in SCHEMA}
REQUIRED_COLUMNS = ("id", "title")
LINK_COLUMNS = ("related", "related_kinds")


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """All catalogue columns with their types; those not in `table` hold `Product`'s defaults."""
    blank = Product(id="", title="")
    columns = [
        table[field.name].cast(field.type)
        if field.name in table.column_names
        else pa.repeat(pa.scalar(getattr(blank, field.name), field.type), len(table))
        for field in SCHEMA
    ]
    return pa.table(columns, schema=SCHEMA).to_pandas(types_mapper=_DTYPES.get)


def products_table(products: Sequence[Product]) -> pa.Table:
    return pa.table([[getattr(p, name) for p in products] for name in COLUMNS], schema=SCHEMA)


def in_one_piece(column: pd.Series, order: NDArray[np.integer] | None) -> pd.Series:
    """The column, rearranged if need be. Arrow would join its chunks anew for every `take`."""
    cells = pa.chunked_array(pa.array(column))
    whole = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    return (whole if order is None else whole.take(order)).to_pandas(types_mapper=_DTYPES.get)


def positions(values: pd.Series, among: pd.Series) -> NDArray[np.intp]:
    """Where each text stands among distinct others; -1 for one that is not there."""
    wanted, known = (pa.array(column, pa.large_string()) for column in (values, among))
    return pc.index_in(wanted, known).fill_null(-1).to_numpy().astype(np.intp)


def lists_by_id(ids: pd.Series, owners: pd.Series, *items: pd.Series) -> list[pd.Series]:
    """For each column of `items`: those that each of `ids` owns, in their present order."""
    owner = positions(owners, ids)
    order = owner.argsort(kind="stable")
    ends = pa.array(np.bincount(owner + 1, minlength=len(ids) + 1).cumsum(), pa.int32())
    in_order = (
        pa.chunked_array(pa.array(column, pa.large_string())).take(order) for column in items
    )
    return [
        pd.Series(
            pa.ListArray.from_arrays(ends, column.cast(pa.string()).combine_chunks()),
            index=ids.index,
            dtype=TEXT_LIST,
        )
        for column in in_order
    ]


def flatten(lists: pd.Series) -> pd.Series:
    """The items of a list column, each under the index label of its row."""
    cells = pa.array(lists)
    items = pc.list_flatten(cells).cast(pa.large_string())
    rows = np.repeat(lists.index.to_numpy(), pc.list_value_length(cells).to_numpy())
    return pd.Series(pd.array(items, dtype=TEXT), index=rows)


def is_filled(column: pd.Series) -> pd.Series:
    """Which cells hold a value: not null, not empty text, not an empty list."""
    if column.dtype == TEXT_LIST:
        return (column.list.len() > 0).astype(bool)
    return column != "" if column.dtype == TEXT else column.notna()
