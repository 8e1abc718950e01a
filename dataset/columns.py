"""The catalogue columns as DataFrame types, derived from `Product`."""

from collections.abc import Iterable, Mapping
from typing import Any, get_type_hints

import pandas as pd
import pyarrow as pa

from dataset.product import Product

TEXT = pd.StringDtype(na_value=float("nan"))
TEXT_LIST = pd.ArrowDtype(pa.list_(pa.string()))
DECIMAL = pd.Float64Dtype()
COUNT = pd.Int64Dtype()
FLAG = pd.BooleanDtype()

_DTYPES: dict[object, pd.api.extensions.ExtensionDtype] = {
    str: TEXT,
    tuple[str, ...]: TEXT_LIST,
    float | None: DECIMAL,
    int | None: COUNT,
    bool | None: FLAG,
}
COLUMNS = {name: _DTYPES[annotation] for name, annotation in get_type_hints(Product).items()}
REQUIRED_COLUMNS = ("id", "title")
LINK_COLUMNS = ("related", "related_kinds")


def typed_frame(values: Mapping[str, Iterable[Any]]) -> pd.DataFrame:
    """All catalogue columns with their types; those not in `values` hold `Product`'s defaults."""
    blank = Product(id="", title="")
    given = {name: pd.Series(list(cells), dtype=COLUMNS[name]) for name, cells in values.items()}
    every_row = [0] * len(given["id"])
    return pd.DataFrame(
        {
            name: given[name]
            if name in given
            else pd.Series([getattr(blank, name)], dtype=dtype).array.take(every_row)
            for name, dtype in COLUMNS.items()
        }
    )


def lists_by_id(ids: pd.Series, owners: pd.Series, items: pd.Series) -> pd.Series:
    """For each of `ids`, the `items` that it owns, in their present order."""
    owner = pd.Series(pd.Index(ids).get_indexer(pd.Index(owners)))
    ends = owner.value_counts().reindex(range(-1, len(ids)), fill_value=0).cumsum()
    in_order = pa.array(items.iloc[owner.argsort(kind="stable")].to_numpy(), pa.string())
    lists = pa.ListArray.from_arrays(pa.array(ends, pa.int32()), in_order)
    return pd.Series(lists, index=ids.index, dtype=TEXT_LIST)


def flatten(lists: pd.Series) -> pd.Series:
    """The items of a list column, each under the index label of its row."""
    return lists.list.flatten().astype(TEXT)


def is_filled(column: pd.Series) -> pd.Series:
    """Which cells hold a value: not null, not empty text, not an empty list."""
    if column.dtype == TEXT_LIST:
        return (column.list.len() > 0).astype(bool)
    return column != "" if column.dtype == TEXT else column.notna()
