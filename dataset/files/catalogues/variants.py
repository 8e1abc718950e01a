"""The rows of a product's sizes and colours, folded into one."""

import numpy as np
import pandas as pd

from dataset.columns import LINK_COLUMNS, flatten, is_filled, lists_by_id, positions


def fold_variants(rows: pd.DataFrame, variant_of: pd.Series) -> pd.DataFrame:
    """One row a product: the lowest price, available if any variant is, and every link.

    Other columns take the first value there is, looking at the product's own row first.
    """
    product = variant_of.where(variant_of != "", rows["id"])
    ids = pd.Series(product.unique())
    group = pd.Series(positions(product, ids))
    own_first = np.argsort((product != rows["id"]).to_numpy(), kind="stable")

    def first_value(column: pd.Series) -> pd.Series:
        order = own_first[np.argsort(~is_filled(column).to_numpy()[own_first], kind="stable")]
        _, first = np.unique(group.to_numpy()[order], return_index=True)
        return column.iloc[order[first]].reset_index(drop=True)

    folded = pd.DataFrame({name: first_value(column) for name, column in rows.items()}).assign(
        id=ids,
        price=rows["price"].groupby(group).min(),
        available=rows["available"].groupby(group).max(),
    )
    links = _links_between_products(rows, product)
    lists = lists_by_id(ids, links["source"], links["target"], links["kind"])
    return folded.assign(**dict(zip(LINK_COLUMNS, lists, strict=True)))


def _links_between_products(rows: pd.DataFrame, product: pd.Series) -> pd.DataFrame:
    targets = flatten(rows["related"])
    row = positions(targets, rows["id"])
    links = pd.DataFrame(
        {
            "source": product.array.take(targets.index.to_numpy(np.int64)),
            "target": targets.where(row < 0, product.array.take(row)).array,
            "kind": flatten(rows["related_kinds"]).array,
        }
    )
    return links[links["source"] != links["target"]].drop_duplicates()
