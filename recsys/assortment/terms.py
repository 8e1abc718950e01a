"""Openings within a type, by the terms of titles: "conditioner" among our hair care."""

import numpy as np
import pandas as pd

from recsys.assortment.comparison import Side
from recsys.assortment.config import CONFIG
from recsys.assortment.openings import score_openings
from recsys.assortment.ranges import title_terms
from recsys.core.graph import brand_groups
from recsys.core.pairs import Pairs

_MIN_TITLES = 3


def term_openings(ours: Side, theirs: Side) -> pd.DataFrame:
    """For those of their products that have one, by row: the largest opening among its terms.

    A term counts only in a type that has most of its uses. Others are a shop's way of writing.
    """
    our_size, their_size = len(ours.range.shop), len(theirs.range.shop)
    has_term, vocabulary = title_terms(ours.range.shop, theirs.range.shop)
    is_common = has_term[our_size:].sum(axis=0) >= _MIN_TITLES
    candidates = np.flatnonzero(is_common & ~vocabulary.str.contains(r"\d"))
    our_titles, titles = has_term[:our_size, candidates], has_term[our_size:, candidates]
    terms = pd.DataFrame({"ours": our_titles.sum(axis=0), "theirs": titles.sum(axis=0)}, dtype=int)
    carried = terms["ours"].clip(lower=titles[theirs.overlap.matched].sum(axis=0).astype(int))
    sizes = np.full(len(terms), float(our_size)), their_size
    terms = terms.join(score_openings(carried, terms["theirs"], *sizes))
    terms["term"] = vocabulary[candidates]

    rows, columns = (np.asarray(ends, np.int64) for ends in titles.nonzero())
    uses = pd.DataFrame(
        {
            "term": columns,
            "type": theirs.range.types.array.take(rows),
            "brand": brand_groups(theirs.range.shop.brand_keys)[rows],
        }
    )
    half = terms["theirs"].to_numpy()[columns] / 2
    in_type, in_brand = (
        uses.groupby(["term", by])[by].transform("size") for by in ("type", "brand")
    )
    is_clear = (terms["score"] > 0) & (terms["p_value"] < CONFIG.term_significance)
    # One brand's name for a line is no kind of product, unless the type has no other brands.
    is_multibrand = (
        theirs.range.shop.brand_keys.groupby(theirs.range.types).transform("nunique") > 1
    )
    is_line = np.asarray(in_brand > half) & is_multibrand.to_numpy()[rows]
    is_counted = is_clear.to_numpy()[columns] & np.asarray(in_type > half) & ~is_line
    best = Pairs(rows, columns, terms["score"].to_numpy()[columns])[is_counted].top_per_row(1)
    return terms.iloc[best.columns].set_axis(best.rows)
