"""What a comparison could not tell, and why."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dataset.columns import is_filled
from recsys.assortment.comparison import Comparison, LinkedComparison
from recsys.assortment.config import CONFIG
from recsys.assortment.demand import demand_signs
from recsys.assortment.phrases import counted, percent
from recsys.assortment.prices import price_caveats
from recsys.assortment.segments import UNSPLIT, Split
from recsys.assortment.types import UNKNOWN

_NOTABLE_SHARE = 0.1
_FACTS = {"price": "prices", "marked_down": "list prices", "sold_out": "stock levels"}


def type_caveats(comparison: Comparison) -> Iterator[str]:
    ranges = comparison.ours, comparison.theirs
    for owner in ranges:
        name, unknown = owner.shop.name, owner.types == UNKNOWN
        if not is_filled(owner.shop.products["categories"]).any():
            yield f"{name} has no categories, so its types were read from its text."
        if unknown.mean() >= _NOTABLE_SHARE:
            yield (
                f"The type of {counted(unknown.sum(), 'product')} of {name} could not be told. "
                "They make no opening; --types can name them."
            )
    if pd.concat([owner.types for owner in ranges]).nunique() == 1:
        yield "All products are of one type, so no type can be an opening; `mix --by` splits it."
    smaller = min(ranges, key=lambda owner: len(owner.shop)).shop
    if len(smaller) < CONFIG.min_products:
        yield (
            f"{smaller.name} has only {counted(len(smaller), 'product')}, too few to tell "
            "most openings from chance."
        )


def mix_caveats(comparison: Comparison, split: Split = UNSPLIT) -> Iterator[str]:
    yield from type_caveats(comparison)
    ranges, rival = (comparison.ours, comparison.theirs), comparison.theirs.shop.name
    for owner in ranges:
        if missing := [fact for name, fact in _FACTS.items() if owner.offers[name].isna().all()]:
            yield f"{owner.shop.name} gives no {' or '.join(missing)}: those columns are empty."
        if foreign := ((owner.shop.products["price"] > 0) & owner.prices.isna()).sum():
            yield (
                f"Left out {counted(foreign, 'price')} of {owner.shop.name} in another currency "
                "than its others; --rate converts them."
            )
        stated = (split.values([owner])[0] != "").groupby(owner.variant_rows).any()
        if (unknown := 1 - stated.mean()) >= _NOTABLE_SHARE:
            yield f"The {split.noun} of {percent(unknown)} of {owner.shop.name} is unknown."
    if all(owner.prices.notna().any() for owner in ranges):
        ours, theirs = (owner.currency or "no stated currency" for owner in ranges)
        if ours != theirs:
            yield (
                f"Our prices are in {ours} and those of {rival} in {theirs}. "
                "To compare them, give --rate, or --currency for those that name none."
            )
        elif not len(comparison.matches.same.rows):
            yield f"We share no product with {rival}, so there is no price index."


def gap_caveats(comparison: LinkedComparison, only_ours: bool = False) -> Iterator[str]:
    yield from type_caveats(comparison)
    ours, theirs, matches = comparison.ours, comparison.theirs, comparison.matches
    offering = ours if only_ours else theirs
    if demand_signs(offering).columns.empty:
        yield (
            f"{offering.shop.name} shows no links, review counts or listing positions and has no "
            "history, so demand is unknown. Its products are ranked by the two ranges alone."
        )
    unsure, same = (p.rows if only_ours else p.columns for p in (matches.unsure, matches.same))
    if left_out := int(offering.selected[np.setdiff1d(unsure, same)].sum()):
        yield (
            f"Left out {counted(left_out, 'product')} of {offering.shop.name} that the other shop "
            "may sell too; `gaps --view overlap` lists them as unsure."
        )


def report_caveats(comparison: LinkedComparison) -> Iterator[str]:
    yield from gap_caveats(comparison)
    if not comparison.ours.shop.adjacency.nnz and not comparison.theirs.shop.adjacency.nnz:
        yield "Neither shop shows links, so a link's confidence is a rough guide, from text alone."
    yield from price_caveats(comparison.matches)
