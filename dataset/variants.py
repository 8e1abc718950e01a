"""A product's variants: their one order, and what they make of the product's own columns.

In `Catalogue.products` they are a list in each row. For work on all of them they are flattened
into one table, whose `row` is the product's.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import SUMMARY_COLUMNS, VARIANT_SCHEMA, Columns, Rows, ranks
from dataset.normalize.options import find_contents

_SHARED_COLUMNS = ("size", "colour")


def flattened(lists: pa.Array | pa.ChunkedArray) -> pa.Table:
    lengths = pc.list_value_length(lists).to_numpy()
    variants = pa.Table.from_struct_array(pc.list_flatten(lists)) if lengths.any() else None
    rows = pa.array(np.repeat(np.arange(len(lists)), lengths))
    return (variants or VARIANT_SCHEMA.empty_table()).append_column("row", rows)


def nested(variants: pa.Table, products: int) -> pa.ChunkedArray:
    """The inverse of `flattened`, with each product's variants in order and under distinct ids."""
    # Every column is a key, so that even variants with one id have one order.
    keys = [(name, "ascending") for name in ("row", *VARIANT_SCHEMA.names)]
    variants = variants.sort_by(keys)
    repeat = ranks(_run_numbers(variants["row"], variants["id"]))
    if (repeat > 1).any():
        ids = zip(variants["id"].to_pylist(), repeat.tolist(), strict=True)
        numbered = [f"{name} ({n})".lstrip() if n > 1 else name for name, n in ids]
        place = variants.schema.get_field_index("id")
        return nested(variants.set_column(place, "id", pa.array(numbered)), products)
    ends = np.searchsorted(variants["row"].cast(pa.int64()).to_numpy(), np.arange(products + 1))
    fields = [variants[f.name].cast(f.type).combine_chunks() for f in VARIANT_SCHEMA]
    items = pa.StructArray.from_arrays(fields, fields=list(VARIANT_SCHEMA))
    return pa.chunked_array([pa.ListArray.from_arrays(pa.array(ends, pa.int32()), items)])


def summarised(products: Columns, variants: pa.Table) -> Columns:
    """The columns that follow from variants, for all products, with or without any.

    A product has the lowest price among its published variants that are not free, and that same
    variant's list price and barcode. It is available if any is, and sold out if all are.
    """
    size = len(products["id"])
    lists = nested(variants, size)
    variants = flattened(lists)
    rows, published = variants["row"].to_numpy(), variants["published"].to_numpy()
    variants = variants.filter(published | ~_any(rows, published, size)[rows])
    rows = variants["row"].to_numpy()

    prices = variants["price"].fill_null(np.nan).to_numpy()
    order = np.lexsort([np.where(prices > 0, prices, np.inf), rows])
    cheapest = variants.take(first_of_each(rows, order, size))
    is_priced = _any(rows, ~np.isnan(prices), size)
    is_paid = pc.greater(cheapest["price"], 0)
    in_stock = variants["available"]
    any_in_stock = _any(rows, in_stock.fill_null(False).to_numpy(), size)
    any_unknown = _any(rows, in_stock.is_null().to_numpy(), size)
    summary = {
        name: pc.if_else(is_priced, pc.if_else(is_paid, cheapest[name], None), products[name])
        for name in ("price", "list_price")
    } | {
        "variants": lists,
        "sku": first_filled(products["sku"], cheapest["sku"]),
        "gtin": first_filled(cheapest["gtin"], products["gtin"]),
        "available": pc.if_else(
            _any(rows, in_stock.is_valid().to_numpy(), size),
            pa.array(any_in_stock, mask=any_unknown & ~any_in_stock),
            products["available"],
        ),
    }
    for name in _SHARED_COLUMNS:
        differs = pc.not_equal(variants[name], cheapest[name].take(rows)).to_numpy()
        shared = first_filled(cheapest[name], products[name])
        summary[name] = pc.if_else(_any(rows, differs, size), "", shared)
    return summary | {"available": orderable(products | summary)}


def with_replaced_variants(products: Columns, variants: pa.Table) -> Columns:
    """`summarised`, where a product's only variant, if it has no id, is the product itself."""
    size, rows = len(products["id"]), variants["row"].to_numpy()
    is_simple = pc.equal(variants["id"], "").to_numpy() & (np.bincount(rows)[rows] == 1)
    simple = variants.take(first_of_each(rows, np.flatnonzero(is_simple), size))
    own = {
        name: pc.if_else(simple["row"].is_valid(), simple[name], products[name])
        for name in SUMMARY_COLUMNS
    }
    return own | summarised(products | own, variants.filter(~is_simple))


def with_simple_products(products: Columns) -> pa.Table:
    """`flattened`, and a variant without an id for each product that lists none."""
    listed = flattened(products["variants"])
    rows = np.flatnonzero(pc.list_value_length(products["variants"]).to_numpy() == 0)
    own = {
        name: products[name].take(rows) if name in products else pa.repeat("", len(rows))
        for name in VARIANT_SCHEMA.names
    }
    sizes = own["size"].unique()
    contents = pa.array(map(find_contents, sizes.to_pylist()), pa.string())
    own["pack_quantity"] = contents.take(pc.index_in(own["size"], sizes))
    simple = pa.table(own | {"id": pa.repeat("", len(rows)), "row": rows}).cast(listed.schema)
    return pa.concat_tables([listed, simple]).sort_by("row") if len(listed) else simple


def first_filled(texts: pa.ChunkedArray, *others: pa.ChunkedArray) -> pa.ChunkedArray:
    for other in others:
        texts = pc.if_else(pc.not_equal(texts, "").fill_null(False), texts, other.cast(texts.type))
    return texts.fill_null("")


def orderable(products: Columns) -> pa.ChunkedArray:
    """`available`, which an unpublished product never is."""
    return pc.and_kleene(products["available"], products["published"])


def _any(rows: Rows, flags: np.ndarray, products: int) -> np.ndarray:
    return np.bincount(rows[flags], minlength=products) > 0


def first_of_each(rows: Rows, order: Rows, products: int) -> pa.Array:
    """Where each product's first variant in `order` stands; null for a product without any."""
    first = np.full(products, -1)
    owners, starts = np.unique(rows[order], return_index=True)
    first[owners] = order[starts]
    return pa.array(first, mask=first < 0)


def _run_numbers(*columns: pa.ChunkedArray) -> Rows:
    """Numbers that rise wherever any of the columns changes."""
    changes = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        changes[1:] |= pc.not_equal(column[1:], column[:-1]).to_numpy()
    return changes.cumsum()
