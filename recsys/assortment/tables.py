"""The views of `gaps`, as the tables that a merchandiser reads."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from dataset.columns import DECIMAL, TEXT, TEXT_LIST, flatten
from recsys.assortment.comparison import LinkedComparison, Side
from recsys.assortment.demand import demand_sentences
from recsys.assortment.gaps import diversified, find_gaps
from recsys.assortment.phrases import sold_by_both
from recsys.core.arrays import Mask
from recsys.matching import Matches

_NEAREST_NAMED = 3


def gap_table(comparison: LinkedComparison) -> pd.DataFrame:
    """Their products that we should consider."""
    return diversified(gap_rows(comparison.our_side, comparison.their_side))


def only_ours_table(comparison: LinkedComparison) -> pd.DataFrame:
    """Our products for which they have no match or substitute."""
    return diversified(gap_rows(comparison.their_side, comparison.our_side))


def brand_table(comparison: LinkedComparison) -> pd.DataFrame:
    ours, theirs = comparison.ours.shop, comparison.theirs.shop
    spelling = theirs.products["brand"].groupby(theirs.brand_keys).first()
    table = _roll_up(comparison, "brand", ours.brand_keys, theirs.brand_keys)
    table = table[(table["gaps"] > 0) & (table["brand"] != "")].reset_index(drop=True)
    return table.assign(brand=table["brand"].map(spelling))


def cluster_table(comparison: LinkedComparison) -> pd.DataFrame:
    return _roll_up(comparison, "cluster", comparison.ours.types, comparison.theirs.types)


def selected_pairs(pairs: pd.DataFrame, matches: Matches, ours: Mask, theirs: Mask) -> pd.DataFrame:
    """The rows of the overlap or its prices in which the user asked about either product."""
    asked = ours[matches.left.rows_of(pairs["our_id"])] | theirs[matches.right.rows_of(pairs["id"])]
    return pairs[asked].reset_index(drop=True)


def gap_rows(ours: Side, theirs: Side) -> pd.DataFrame:
    """One rival's gaps before they are `diversified`, which is done once for all rivals."""
    gaps = find_gaps(ours, theirs)
    products, types = theirs.range.shop.products.loc[gaps.index], theirs.range.types[gaps.index]
    nearest = [_nearest(theirs, row) for row in gaps.index]
    categories = flatten(products["categories"]).groupby(level=0).first()

    def listed(values: pd.Series, lists: Iterable[Any]) -> pd.Series:
        cells = values.to_numpy()
        return pd.Series([list(cells[rows]) for rows in lists], gaps.index, dtype=TEXT_LIST)

    return pd.DataFrame(
        {
            "id": products["id"],
            "score": gaps["score"],
            "title": products["title"],
            "reason": pd.Series(list(_reasons(gaps, ours, theirs)), gaps.index, dtype=TEXT),
            "type": types,
            "category": categories.reindex(gaps.index, fill_value=""),
            **{name: products[name] for name in ("brand", "price", "currency", "available", "url")},
            "nearest": listed(ours.range.shop.products["title"], nearest),
            "nearest_ids": listed(ours.range.shop.ids, nearest),
            "variant_ids": listed(theirs.range.shop.ids, gaps["duplicates"]),
            "cluster": types,
            "demand": gaps["demand"].astype(DECIMAL),
            **{name: gaps[name] for name in ("novelty", "fit", "opening")},
        }
    ).reset_index(drop=True)


def _nearest(side: Side, row: int) -> list[int]:
    """The other shop's most similar products, led by any near match."""
    across = side.neighbors.across
    rows = [side.near_match[row], *across.rows[row][across.similarity[row] > 0]]
    return [other for other in dict.fromkeys(rows) if other >= 0][:_NEAREST_NAMED]


def _reasons(gaps: pd.DataFrame, ours: Side, theirs: Side) -> Iterator[str]:
    """What the counts say, and then what is known of demand."""
    count, k = theirs.neighbors.count_across()
    we, titles = ours.pronoun, ours.range.shop.products["title"].to_numpy()
    facts = gaps.assign(
        type=theirs.range.types[gaps.index],
        near_match=theirs.near_match[gaps.index],
        alike=count[gaps.index],
        wanted=demand_sentences(theirs.range, gaps["demand"]),
    )
    gap: Any
    for gap in facts.itertuples():
        shares = gap.theirs / len(theirs.range.shop), gap.ours / len(ours.range.shop)
        counts = sold_by_both((gap.theirs, gap.ours), shares, (theirs.pronoun, we))
        nearby = f"of the {k} products most like this one, {we} sell {gap.alike or 'none'}"
        if gap.alike * 2 >= k or k < _NEAREST_NAMED:
            nearby = f"{we} have no close substitute for this one"
        kind = gap.type if gap.is_lacking else gap.term and f'Titles with "{gap.term}"'
        stock = f"{kind}: {counts}." if kind else f"{nearby.capitalize()}."
        doubt = f'Check that it is not "{titles[gap.near_match]}".' if gap.near_match >= 0 else ""
        yield " ".join(filter(None, [stock, gap.wanted, doubt]))


def _roll_up(
    comparison: LinkedComparison, name: str, ours: pd.Series, theirs: pd.Series
) -> pd.DataFrame:
    """For each brand or type: the sum of its gaps' scores, and how many each shop sells."""
    gaps = gap_table(comparison)
    groups = gaps.groupby(theirs.array.take(comparison.theirs.shop.rows_of(gaps["id"])))
    counts = {
        "gaps": groups.size(),
        "theirs": theirs[comparison.theirs.selected].value_counts(),
        "ours": ours[comparison.ours.selected].value_counts(),
    }
    table = pd.DataFrame(counts).fillna(0).astype(np.int64)
    table.insert(0, "score", groups["score"].sum().reindex(table.index, fill_value=0.0))
    table["best_gap"] = groups["title"].first().reindex(table.index, fill_value="")
    table = table.rename_axis(name).reset_index()
    return table.sort_values(["score", name], ascending=[False, True], ignore_index=True)
