"""A file's rows, where a product has several, as one row with a list of variants."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import (
    COLUMNS,
    LINK_COLUMNS,
    PRODUCT_PREFIX,
    SUMMARY_COLUMNS,
    VARIANT_SCHEMA,
    Columns,
    as_frame,
    as_series,
    complete,
    flatten,
    is_filled,
    lists_by_id,
    positions,
)
from dataset.io import cells
from dataset.normalize.options import find_contents
from dataset.normalize.quantities import split_quantities
from dataset.variants import first_filled, first_of_each, nested

_INHERITED = ("size", "colour", "price", "available")
_SEPARATORS = " -–—,/|:("


def fold_variants(rows: Columns) -> Columns:
    """One row a product, whatever the order of the rows.

    Beside catalogue columns, `rows` have `variant_of`, the id of their product, and `is_variant`;
    and may have `variant_id`, `options` and `pack_quantity`. A row that is no variant describes
    the product itself, as does a column such as `product_published`. Text is taken from such a row
    if it has any, and otherwise from the variant with the lowest id.
    """
    rows = _in_order(rows)
    ids = pa.chunked_array([rows["variant_of"].unique()])
    group, is_variant = positions(rows["variant_of"], ids), rows["is_variant"].to_numpy()

    def first_value(column: pa.ChunkedArray, among: np.ndarray | bool = True) -> pa.ChunkedArray:
        filled = np.flatnonzero(is_filled(as_series(column)).to_numpy() & among)
        return column.take(first_of_each(group, filled, len(ids)))

    products = {
        name: first_value(rows[name])
        for name in COLUMNS.keys() - {*SUMMARY_COLUMNS, *LINK_COLUMNS, "variants"}
    }
    variants = {name: rows[name] for name in VARIANT_SCHEMA.names} | {"id": rows["variant_id"]}
    for name in SUMMARY_COLUMNS:
        products[name] = first_value(rows[name], ~is_variant)
        if name in _INHERITED:
            stated = is_filled(as_series(rows[name])).to_numpy()
            variants[name] = pc.if_else(stated, rows[name], products[name].take(group))
        if PRODUCT_PREFIX + name in rows:
            products[name] = pc.coalesce(first_value(rows[PRODUCT_PREFIX + name]), products[name])
    products["price"] = pc.if_else(pc.greater(products["price"], 0), products["price"], None)
    any_published = np.bincount(group, rows["published"].to_numpy()) > 0
    products["published"] = pc.coalesce(products["published"], any_published)

    titles = rows["title"]
    differs = pc.not_equal(titles, products["title"].take(group)).fill_null(False).to_numpy()
    differs = np.isin(group, group[differs & pc.not_equal(titles, "").to_numpy()])
    if differs.any():
        variants |= _named_by_titles(variants, pc.if_else(differs, titles, ""))
        unnamed = differs & first_value(titles, ~is_variant).is_null().to_numpy()[group]
        products["title"] = _shared_titles(products["title"], titles, group, unnamed)

    listed = pa.table(complete(variants, VARIANT_SCHEMA) | {"row": group}).filter(is_variant)
    listed = listed.filter(~as_frame(listed).duplicated().to_numpy())
    return products | _links(rows, ids) | {"id": ids, "variants": nested(listed, len(ids))}


def _in_order(rows: Columns) -> Columns:
    """With every column, and sorted by all that can be compared."""
    blank = pa.chunked_array([pa.repeat(pa.scalar("", cells.TEXT), len(rows["id"]))])
    own = {"variant_id": rows["id"], "options": blank, "pack_quantity": blank}
    table = pa.table(own | rows | complete(rows))
    table = table.append_column("is_untitled", pc.equal(table["title"], ""))
    comparable = (field.name for field in table.schema if not pa.types.is_nested(field.type))
    keys = dict.fromkeys(["variant_of", "is_untitled", "is_variant", "variant_id", *comparable])
    table = table.sort_by([(name, "ascending") for name in keys])
    return dict(zip(table.column_names, table.columns, strict=True))


def _named_by_titles(variants: Columns, titles: pa.ChunkedArray) -> Columns:
    """Where a file has no options, a variant's own title is all that tells it from the others."""
    options = pc.if_else(pc.equal(variants["options"], ""), titles, "")

    def contents(title: str) -> str:
        rest = set(split_quantities(title)[1].split())
        return find_contents(" ".join(word for word in title.split() if word not in rest))

    stated = cells.map_distinct(options, contents, cells.TEXT)
    return {
        "options": first_filled(variants["options"], options),
        "pack_quantity": first_filled(variants["pack_quantity"], stated),
        "size": first_filled(variants["size"], stated),
    }


def _shared_titles(
    first: pa.ChunkedArray, titles: pa.ChunkedArray, group: np.ndarray, chosen: np.ndarray
) -> pa.ChunkedArray:
    named = pa.table({"group": group, "title": titles}).filter(chosen)
    by_product = named.group_by("group", use_threads=False).aggregate([("title", "list")])
    shared = pa.array(map(shared_title, by_product["title_list"].to_pylist()), first.type)
    is_chosen = np.isin(np.arange(len(first)), by_product["group"].to_numpy())
    return pc.replace_with_mask(first, pa.array(is_chosen), shared)


def shared_title(titles: Sequence[str]) -> str:
    """The words that all titles have: a product is not called after one size or colour."""
    titles = list(filter(None, titles))
    quantities, rests = zip(*map(split_quantities, titles), strict=True)
    first, *others = (text.split() for text in (rests if len(set(quantities)) > 1 else titles))
    common = set.intersection(*({w.strip(_SEPARATORS) for w in words} for words in others))
    kept = [word for word in first if word.strip(_SEPARATORS) in common]
    title = re.sub(r"(?i)[\s,/(–-]+(?:size|colou?r)\W*$|\(\W*\)", "", " ".join(kept))
    return title.strip(_SEPARATORS) or titles[0]


def _links(rows: Columns, ids: pa.ChunkedArray) -> Columns:
    """Every link of a product's rows, once. A link to a variant leads to its product."""
    product = as_series(rows["variant_of"])
    targets = flatten(as_series(rows["related"]))
    row = positions(targets, rows["id"])
    links = product.take(targets.index.to_numpy(np.int64)).to_frame("source")
    links["target"] = targets.where(row < 0, product.array.take(row)).array
    links["kind"] = flatten(as_series(rows["related_kinds"])).array
    links = links[links["source"] != links["target"]].drop_duplicates()
    lists = lists_by_id(ids, links["source"], links["target"], links["kind"])
    return dict(zip(LINK_COLUMNS, lists, strict=True))
