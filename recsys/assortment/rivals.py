"""Several rivals' gaps as one list."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT_LIST, flatten
from recsys.core.arrays import Ints
from recsys.matching import match


def merged_gaps(tables: Sequence[pd.DataFrame], rivals: Sequence[Catalogue]) -> pd.DataFrame:
    """An idea that several rivals sell stands once, scores higher, and names them all."""
    gaps = pd.concat(tables, ignore_index=True)
    lacked = [_products(gaps[gaps["rival"] == rival.name], rival) for rival in rivals]
    idea = np.arange(len(gaps))
    for (first, its_gaps), (second, other_gaps) in combinations(lacked, 2):
        if len(first) and len(second):
            same = match(first, second).same
            idea[other_gaps[same.columns]] = idea[its_gaps[same.rows]]

    gaps = gaps.assign(idea=idea).sort_values("score", ascending=False, kind="stable")
    ideas = gaps.drop_duplicates(["idea", "rival"]).groupby("idea")
    merged = ideas.head(1).set_index("idea").sort_index()
    merged["score"] = ideas["score"].agg(_any_of)
    others = [list(names)[1:] for _, names in ideas["rival"]]
    merged["also_at"] = pd.Series(others, merged.index, dtype=TEXT_LIST)
    return merged.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _any_of(scores: pd.Series) -> float:
    return 1 - float(np.prod(1 - scores.to_numpy(float)))


def _products(gaps: pd.DataFrame, rival: Catalogue) -> tuple[Catalogue, Ints]:
    """The products of a rival's ideas, variants included, and the row of each one's idea."""
    ids = pd.concat([gaps["id"], flatten(gaps["variant_ids"])])
    products = rival.subset(rival.ids.isin(ids).to_numpy())
    return products, ids.index.to_numpy(np.int64)[pd.Index(ids).get_indexer(pd.Index(products.ids))]
