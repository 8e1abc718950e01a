"""Several rivals' gaps as one list."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT_LIST
from recsys.sameness.matching import match


def merged_gaps(tables: Sequence[pd.DataFrame], rivals: Sequence[Catalogue]) -> pd.DataFrame:
    """A product that several rivals sell stands once, scores higher, and names them all."""
    gaps = pd.concat(tables, ignore_index=True)
    starts = np.cumsum([0, *map(len, tables)])
    lacked = [
        shop.subset(shop.ids.isin(t["id"]).to_numpy())
        for shop, t in zip(rivals, tables, strict=True)
    ]
    places = [
        start + pd.Index(table["id"]).get_indexer(pd.Index(shop.ids))
        for start, table, shop in zip(starts, tables, lacked, strict=False)
    ]
    idea = np.arange(len(gaps))
    for first, second in combinations([n for n, shop in enumerate(lacked) if len(shop)], 2):
        same = match(lacked[first], lacked[second]).likely
        idea[places[second][same.columns]] = idea[places[first][same.rows]]

    ideas = (
        gaps.assign(idea=idea).sort_values("score", ascending=False, kind="stable").groupby("idea")
    )
    others = [list(names)[1:] for _, names in ideas["rival"]]
    merged = ideas.head(1).set_index("idea").sort_index()
    merged["score"] = ideas["score"].agg(lambda scores: 1 - np.prod(1 - scores))
    merged["also_at"] = pd.Series(others, merged.index, dtype=TEXT_LIST)
    return merged.sort_values("score", ascending=False, kind="stable", ignore_index=True)
