"""The range plan: for each type, our products and prices beside a rival's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dataset.columns import TEXT
from recsys.assortment.comparison import Comparison, Overlap
from recsys.assortment.config import CONFIG
from recsys.assortment.openings import score_openings
from recsys.assortment.phrases import sold_by_both
from recsys.assortment.prices import price_indexes
from recsys.assortment.ranges import Range
from recsys.assortment.segments import NO_SCALE, UNSPLIT, Split
from recsys.assortment.types import UNKNOWN
from recsys.core.arrays import Floats

_KEY = ["type", "segment"]
_STATISTICS = {
    "entry_price": ("price", "min"),
    "median_price": ("price", "median"),
    "top_price": ("price", "max"),
    "marked_down": ("marked_down", "mean"),
    "sold_out": ("sold_out", "mean"),
}
_DECIMALS = {name: 2 if column == "price" else 4 for name, (column, _) in _STATISTICS.items()}
_SIDES = ("our", "their")
_COLUMNS = [
    *("ours", "theirs", "score", "reason", "shared"),
    *(f"{side}_{name}" for name in ("share", *_STATISTICS) for side in _SIDES),
    *("price_index", "our_currency", "their_currency", "rival"),
]


def mix_table(comparisons: Sequence[Comparison], split: Split = UNSPLIT) -> pd.DataFrame:
    """A row for each type, or segment of one, and each rival; the largest opening first."""
    ranges = [comparisons[0].ours, *(comparison.theirs for comparison in comparisons)]
    ours, *rivals = split.segments(ranges)
    table = pd.concat(
        _rival_rows(comparison, ours, theirs)
        for comparison, theirs in zip(comparisons, rivals, strict=True)
    )
    table = table.sort_values(["score", "shortfall", "theirs"], ascending=False, kind="stable")
    table = table.reset_index()
    table["reason"] = pd.array([_reason(row, split) for row in table.itertuples()], TEXT)
    if split is UNSPLIT:
        return table[["type", *_COLUMNS]]
    return table[[*_KEY, *_COLUMNS]].rename(columns={"segment": split.column})


def type_openings(ours: Range, theirs: Range, overlap: Overlap) -> pd.DataFrame:
    """By type, over the whole ranges: `ours`, `theirs`, and what `score_openings` gives."""
    our_members, their_members = map(
        _members, (ours, theirs), UNSPLIT.segments([ours, theirs]), strict=True
    )
    sizes = len(ours.shop), len(theirs.shop)
    return _openings(our_members, their_members, sizes, overlap).droplevel("segment")


def _rival_rows(
    comparison: Comparison, our_segments: pd.DataFrame, their_segments: pd.DataFrame
) -> pd.DataFrame:
    ranges = comparison.ours, comparison.theirs
    ours, theirs = (
        _members(owner, segments).query("selected")
        for owner, segments in zip(ranges, (our_segments, their_segments), strict=True)
    )
    sizes = len(comparison.ours.shop), len(comparison.theirs.shop)
    table = _openings(ours, theirs, sizes, comparison.their_overlap)
    for side, owner, members in zip(_SIDES, ranges, (ours, theirs), strict=True):
        statistics = members.groupby(_KEY).agg(**_STATISTICS).round(_DECIMALS)
        table = table.join(statistics.add_prefix(f"{side}_"))
        table[f"{side}_share"] = (table[f"{side}s"] / len(owner.shop)).round(6)
        table[f"{side}_currency"] = owner.currency
    prices = comparison.prices[["our_id", "relative_difference"]]
    prices = prices.assign(row=comparison.theirs.shop.rows_of(comparison.prices["id"]))
    indexes = price_indexes(prices.merge(theirs[["row", *_KEY]], on="row"), _KEY).to_dict()
    return table.assign(
        price_index=[round(indexes.get(key, np.nan), 4) for key in table.index],
        rival=comparison.theirs.shop.name,
    )


def _members(owner: Range, segments: pd.DataFrame) -> pd.DataFrame:
    """A row for each product and each segment that it has variants in."""
    by_product = segments.join(owner.offers).groupby(list(segments.columns), as_index=False)
    members = by_product.agg({"price": "min", "marked_down": "max", "sold_out": "min"})
    return members.assign(selected=owner.selected[members["row"]])


def _openings(
    ours: pd.DataFrame, theirs: pd.DataFrame, sizes: tuple[int, int], overlap: Overlap
) -> pd.DataFrame:
    """From both shops' members, their numbers of products, and which of theirs we may sell."""
    flags = {name: mask[theirs["row"]] for name, mask in vars(overlap).items()}
    both = pd.concat([ours.assign(ours=1), theirs.assign(theirs=1, **flags)])
    counted = ["ours", "theirs", *flags]
    counts = both[counted].astype(float).groupby([both[key] for key in [*_KEY, "scale"]]).sum()
    counts = counts.astype(int).reset_index()
    our_size = sizes[0] * _comparable_share(ours, counts)
    is_known = (counts["type"] != UNKNOWN) & (counts["scale"] != NO_SCALE) & (our_size > 0)
    known = counts.assign(carried=_carried(counts))[is_known]
    scores = score_openings(known["carried"], known["theirs"], our_size[is_known], sizes[1])
    return counts.join(scores).fillna({"score": 0.0}).assign(is_known=is_known).set_index(_KEY)


def _carried(counts: pd.DataFrame) -> pd.Series:
    """Our products in each group, counting those that we list elsewhere.

    If much of a type is under another of ours, the two are one by different names ("TVs" and
    "HDTVs"), and its unmatched products say nothing either.
    """
    of_type = counts.groupby("type")[["retyped", "theirs"]].transform("sum")
    is_synonym = (of_type["retyped"] > 1) & (
        of_type["retyped"] >= CONFIG.retyped * of_type["theirs"]
    )
    return counts["ours"].clip(lower=counts["matched"].mask(is_synonym, counts["theirs"]))


def _comparable_share(ours: pd.DataFrame, groups: pd.DataFrame) -> Floats:
    """For each group, the share of our products of its type that have a value on its scale.

    A product that states no colour may be of any, so it counts as no part of our range.
    """
    on_scale = ours.groupby(["type", "scale"])["row"].nunique().rename("on_scale")
    of_type = ours.groupby("type")["row"].nunique().rename("of_type")
    groups = groups.join(on_scale, on=["type", "scale"]).join(of_type, on="type")
    return np.asarray((groups["on_scale"].fillna(0) / groups["of_type"]).fillna(1), np.float64)


def _reason(row: Any, split: Split) -> str:
    name = "Products of unknown type" if row.type == UNKNOWN else row.type
    name = (
        split.phrase.format(name, row.segment) if row.segment else f"{name} of unknown {split.noun}"
    )
    if row.segment and row.type != UNKNOWN and not row.is_known:
        return f"{name}: they sell {row.theirs:,}; ours state no {split.noun} to compare with."
    counts = f"{name}: {sold_by_both((row.theirs, row.ours), (row.their_share, row.our_share))}"
    if row.shared > row.ours:
        elsewhere = "under other types" if split is UNSPLIT else f"in another type or {split.noun}"
        return f"{counts}, but we list {row.shared:,} of theirs {elsewhere}."
    return f"{counts}."
