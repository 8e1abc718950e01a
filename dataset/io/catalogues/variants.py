"""The rows of a product's sizes and colours, folded into one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import Columns, as_series, flatten, is_filled, lists_by_id, positions


def fold_variants(rows: Columns, variant_of: pa.ChunkedArray) -> Columns:
    """One row a product: the lowest price, available if any variant is, and every link.

    Other columns take the first value there is, looking at the product's own row first.
    """
    product = pc.if_else(pc.equal(variant_of, ""), rows["id"], variant_of)
    ids = pa.chunked_array([product.unique()])
    group = positions(product, ids)
    is_variant = pc.not_equal(product, rows["id"]).to_numpy()

    def first_value(column: pa.ChunkedArray) -> pa.ChunkedArray:
        order = np.lexsort([is_variant, ~is_filled(as_series(column)).to_numpy(), group])
        return column.take(order[np.searchsorted(group[order], np.arange(len(ids)))])

    def over_variants(column: str, function: str) -> pa.ChunkedArray:
        return pa.chunked_array([pa.array(as_series(rows[column]).groupby(group).agg(function))])

    links = _links_between_products(rows, as_series(product))
    related, kinds = lists_by_id(ids, links["source"], links["target"], links["kind"])
    return {name: first_value(column) for name, column in rows.items()} | {
        "id": ids,
        "price": over_variants("price", "min"),
        "available": over_variants("available", "max"),
        "related": related,
        "related_kinds": kinds,
    }


def _links_between_products(rows: Columns, product: pd.Series) -> pd.DataFrame:
    targets = flatten(as_series(rows["related"]))
    row = positions(targets, rows["id"])
    links = pd.DataFrame(
        {
            "source": product.array.take(targets.index.to_numpy(np.int64)),
            "target": targets.where(row < 0, product.array.take(row)).array,
            "kind": flatten(as_series(rows["related_kinds"])).array,
        }
    )
    return links[links["source"] != links["target"]].drop_duplicates()
