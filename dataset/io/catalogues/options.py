"""A row's options, and the size that tells it from its product's other rows."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import Columns
from dataset.io import cells
from dataset.io.catalogues.layouts import split_unit
from dataset.io.headers import header_key
from dataset.io.table import Table
from dataset.normalize.options import MEASURE_UNITS, variant_with
from dataset.variants import first_filled


def option_columns(
    rows: int, options: Sequence[tuple[str | pa.ChunkedArray, pa.ChunkedArray]]
) -> Columns:
    """What each row's option names and values state; `variant_id` is made of the values."""
    parts = [pa.scalar(p, cells.TEXT) if isinstance(p, str) else p for o in options for p in o]
    blank = pa.chunked_array([pa.repeat(pa.scalar("", cells.TEXT), rows)])
    # No cell holds a NUL.
    joined = pc.binary_join_element_wise(*parts, blank, pa.scalar("\0", cells.TEXT))
    combinations = joined.unique()
    split = (combination.split("\0") for combination in combinations.to_pylist())
    variants = [variant_with(zip(texts[:-1:2], texts[1::2], strict=True)) for texts in split]
    index = pc.index_in(joined, combinations)

    def column(field: str) -> pa.ChunkedArray:
        return pc.take(pa.array([getattr(v, field) for v in variants], cells.TEXT), index)

    stated = {name: column(name) for name in ("options", "size", "colour", "pack_quantity")}
    return stated | {"variant_id": column("id")}


def size_column(table: Table) -> Columns:
    """The size, or else the weight. A bare number takes the unit of its header or its row."""
    sizes = []
    for column in filter(table.__contains__, ("size", "weight")):
        texts, header = table.text(column, joiner=", "), table.headers[column]
        is_count = header_key(header) == "packquantity"
        is_bare = pc.match_substring_regex(texts, r"^[\d.,]+$")
        if unit := split_unit(header)[1] or "pack" * is_count:
            texts = pc.replace_substring_regex(texts, r"^([\d.,]+)$", rf"\1 {unit}")
        else:
            units = table.text("unit", joiner=" ")
            is_measure = pc.is_in(pc.utf8_lower(units), pa.array(MEASURE_UNITS))
            measured = pc.binary_join_element_wise(texts, units, pa.scalar(" ", cells.TEXT))
            if column == "weight":  # without a unit it says nothing
                texts = pc.if_else(is_bare, "", texts)
            texts = pc.if_else(pc.and_(is_bare, is_measure), measured, texts)
        sizes.append(texts)
    return {"size": first_filled(*sizes)} if sizes else {}
