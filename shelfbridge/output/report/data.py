"""What the page's scripts are given. A product is its row number in its shop."""

from typing import Any

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import is_filled
from recsys.assortment.caveats import report_caveats
from recsys.assortment.comparison import LinkedComparison
from recsys.assortment.prices import overlap_table
from recsys.assortment.ranges import Range
from recsys.assortment.tables import cluster_table, gap_table, only_ours_table, selected_pairs
from recsys.matching import SAME

_SHOWN = ["id", "title", "brand", "categories", "price", "currency", "url", "image"]


def rival_data(comparison: LinkedComparison, changes: pd.DataFrame | None) -> dict[str, Any]:
    ours, theirs, links = comparison.ours, comparison.theirs, comparison.links
    matches = comparison.matches
    overlap = selected_pairs(overlap_table(matches), matches, ours.selected, theirs.selected)
    overlap = overlap[overlap["relation"] == SAME].drop_duplicates(["our_id", "id"])
    verdicts = comparison.verdicts
    notes = list(report_caveats(comparison))
    if not any(is_filled(side.shop.products["image"]).any() for side in (ours, theirs)):
        notes.append("Neither shop gives pictures, so products are shown by their initials.")
    return {
        "ours": _shop(ours),
        "theirs": _shop(theirs),
        "links": {
            "ours": links["row"].tolist(),
            "theirs": links["column"].tolist(),
            "score": links["score"].round(3).tolist(),
            "same": (links["relation"] == SAME).astype(int).tolist(),
            "reason": links["reason"].tolist(),
        },
        "gaps": _gaps(gap_table(comparison), theirs.shop, ours.shop),
        "onlyOurs": _gaps(only_ours_table(comparison), ours.shop, theirs.shop),
        "overlap": _records(
            ours=ours.shop.rows_of(overlap["our_id"]),
            theirs=theirs.shop.rows_of(overlap["id"]),
            score=overlap["score"].round(3),
            difference=overlap["relative_difference"],
        ),
        "clusters": _records(**cluster_table(comparison)[["cluster", "ours", "theirs"]]),
        "changes": None if changes is None else _changes(changes, theirs),
        "verdicts": _records(
            ours=ours.shop.rows_of(verdicts["left_id"]),
            theirs=theirs.shop.rows_of(verdicts["right_id"]),
            relation=verdicts["relation"],
            verdict=verdicts["verdict"],
        ),
        "caveats": notes,
    }


def _shop(side: Range) -> dict[str, Any]:
    columns = {name: _cells(side.shop.products[name]) for name in _SHOWN}
    extras = {"brandKey": side.shop.brand_keys.tolist(), "cluster": side.types.tolist()}
    return {"name": side.shop.name, **columns, **extras}


def _gaps(table: pd.DataFrame, seller: Catalogue, lacker: Catalogue) -> list[dict[str, Any]]:
    def rows(shop: Catalogue, lists: pd.Series) -> list[list[int]]:
        row_of = {product: row for row, product in enumerate(shop.ids.tolist())}
        return [[row_of[product] for product in ids] for ids in lists]

    return _records(
        row=seller.rows_of(table["id"]),
        score=table["score"].round(4),
        reason=table["reason"],
        nearest=rows(lacker, table["nearest_ids"]),
        variants=rows(seller, table["variant_ids"]),
    )


def _changes(changes: pd.DataFrame, theirs: Range) -> list[dict[str, Any]]:
    """A dropped product has the row -1, and no category to leave it out by."""
    rows = theirs.shop.rows_of(changes["id"])
    shown = (rows < 0) | theirs.selected[rows]
    return _records(row=rows[shown], **changes[shown])


def _records(**columns: Any) -> list[dict[str, Any]]:
    cells = [_cells(c) if isinstance(c, pd.Series | np.ndarray) else c for c in columns.values()]
    return [dict(zip(columns, record, strict=True)) for record in zip(*cells, strict=True)]


def _cells(column: pd.Series | np.ndarray) -> list[Any]:
    return [None if cell is pd.NA else cell for cell in column.tolist()]
