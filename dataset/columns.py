"""The catalogue columns as DataFrame types, derived from `Product`."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.product import Product, Variant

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
    bool: (FLAG, pa.bool_()),
}


def _schema(record: type) -> pa.Schema:
    return pa.schema({name: _TYPES[hint][1] for name, hint in get_type_hints(record).items()})


VARIANT_SCHEMA = _schema(Variant)
VARIANT_LIST = pd.ArrowDtype(pa.list_(pa.struct(VARIANT_SCHEMA)))
_TYPES[tuple[Variant, ...]] = VARIANT_LIST, VARIANT_LIST.pyarrow_dtype
_DTYPES = {arrow_type: dtype for dtype, arrow_type in _TYPES.values()}
SCHEMA = _schema(Product)
COLUMNS = {field.name: _DTYPES[field.type] for field in SCHEMA}
REQUIRED_COLUMNS = ("id", "title")
LINK_COLUMNS = ("related", "related_kinds")
SUMMARY_COLUMNS = tuple(name for name in VARIANT_SCHEMA.names if name in COLUMNS and name != "id")
"""Those that both a product and a variant have."""
PRODUCT_PREFIX = "product_"
"""Marks the product's own value of such a column, in a table with a row for each variant."""
_LARGE_BYTES = 2**24

Rows = NDArray[np.intp]
Columns = dict[str, pa.ChunkedArray]
type Texts = pd.Series | pa.ChunkedArray


def complete(columns: Columns, schema: pa.Schema = SCHEMA) -> Columns:
    """All columns of a product or variant, typed, with the defaults for what is not given."""
    blank, size = Product("", "") if schema is SCHEMA else Variant(""), len(columns["id"])

    @cache  # so that the blank columns of one type are one array
    def repeated(value: object, of_type: pa.DataType) -> pa.Array:
        if pa.types.is_list(of_type):  # which `repeat` takes seconds for
            ends = np.zeros(size + 1, np.int32)
            return pa.ListArray.from_arrays(ends, pa.array([], of_type.value_type))
        return pa.repeat(pa.scalar(value, of_type), size)

    def filled(field: pa.Field) -> pa.ChunkedArray:
        default = getattr(blank, field.name)
        if field.name not in columns:
            return pa.chunked_array([repeated(default, field.type)])
        column = columns[field.name].cast(field.type)
        if column.null_count and default is not None:
            return pc.coalesce(column, repeated(default, field.type))
        return column

    return {field.name: filled(field) for field in schema}


def as_series(column: pa.Array | pa.ChunkedArray) -> pd.Series:
    return column.to_pandas(types_mapper=_DTYPES.get).rename(None)


def as_frame(table: pa.Table) -> pd.DataFrame:
    return table.replace_schema_metadata().to_pandas(types_mapper=_DTYPES.get)


def as_columns(frame: pd.DataFrame) -> Columns:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return dict(zip(table.column_names, table.columns, strict=True))


def product_columns(products: Sequence[Product]) -> Columns:
    return {
        field.name: pa.chunked_array([[getattr(p, field.name) for p in products]], field.type)
        for field in SCHEMA
        if field.name != "variants"
    } | {"variants": variant_lists(product.variants for product in products)}


def variant_lists(lists: Iterable[Iterable[Variant]]) -> pa.ChunkedArray:
    fields = attrgetter(*VARIANT_SCHEMA.names)
    values = [list(map(fields, variants)) for variants in lists]
    return pa.chunked_array([values], VARIANT_LIST.pyarrow_dtype)


def pop_sorted(columns: Columns, name: str, order: pa.Array | None) -> pa.Array:
    """Take a column out, in one piece: Arrow would join its chunks anew for every `take`."""
    column = columns.pop(name)
    column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if column.nbytes > _LARGE_BYTES:
        pa.default_memory_pool().release_unused()
    return column if order is None else column.take(order)


def positions(values: Texts, among: Texts) -> NDArray[np.intp]:
    """Where each text first stands among others; -1 for one that is not there."""
    return pc.index_in(_arrow(values), _arrow(among)).fill_null(-1).to_numpy().astype(np.intp)


def lists_by_id(ids: Texts, owners: Texts, *items: Texts) -> list[pa.ChunkedArray]:
    """For each column of `items`: those that each of `ids` owns, in their present order."""
    owner = positions(owners, ids)
    order = owner.argsort(kind="stable")
    ends = pa.array(np.bincount(owner + 1, minlength=len(ids) + 1).cumsum(), pa.int32())
    in_order = (_arrow(column).take(order).cast(pa.string()).combine_chunks() for column in items)
    return [pa.chunked_array([pa.ListArray.from_arrays(ends, column)]) for column in in_order]


def flatten(lists: pd.Series) -> pd.Series:
    """The items of a list column, each under the index label of its row."""
    cells = pa.array(lists)
    items = pc.list_flatten(cells).cast(pa.large_string())
    rows = np.repeat(lists.index.to_numpy(), pc.list_value_length(cells).to_numpy())
    return pd.Series(pd.array(items, dtype=TEXT), index=rows)


def is_filled(column: pd.Series) -> pd.Series:
    """Which cells hold a value: not null, not empty text, not an empty list."""
    if column.dtype in (TEXT_LIST, VARIANT_LIST):
        return (column.list.len() > 0).astype(bool)
    return column != "" if column.dtype == TEXT else column.notna()


def ranks(groups: Rows) -> NDArray[np.int64]:
    """1, 2, 3 and so on within each run of a sorted array."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups) + 1


def _arrow(texts: Texts) -> pa.ChunkedArray:
    column = (
        pa.array(texts, pa.large_string()) if isinstance(texts, pd.Series | pd.Index) else texts
    )
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
