"""A person's verdicts on pairs of products, which outrank any method."""

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.pairs import Pairs

SAME, UNSURE, RELATED = "same", "unsure", "related"
ACCEPT, REJECT = "accept", "reject"
PAIR = ["left_id", "right_id"]


def answers_of(verdicts: pd.DataFrame | None, left: Catalogue, right: Catalogue) -> Pairs:
    """1 for the same product and 0 for another. Accepting a link of no stated kind says neither."""
    if verdicts is None:
        return Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    verdicts = within(verdicts, left, right)
    verdicts = verdicts[(verdicts["verdict"] == REJECT) | (verdicts["relation"] != "")]
    same = (verdicts["verdict"] == ACCEPT) & (verdicts["relation"] == SAME)
    rows, columns = left.rows_of(verdicts["left_id"]), right.rows_of(verdicts["right_id"])
    return Pairs(rows, columns, np.asarray(same, float))


def within(verdicts: pd.DataFrame, left: Catalogue, right: Catalogue) -> pd.DataFrame:
    return verdicts[
        (left.rows_of(verdicts["left_id"]) >= 0) & (right.rows_of(verdicts["right_id"]) >= 0)
    ]


def corrected(links: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Without the rejected links, and with the accepted ones first, at the top of the scale."""
    if verdicts.empty:
        return links.reset_index(drop=True)
    accepted = verdicts[verdicts["verdict"] == ACCEPT]
    as_found = accepted[PAIR].merge(links, how="left")["relation"].fillna(RELATED).to_numpy()
    accepted = accepted.assign(
        score=max(1.0, links["score"].max()) if len(links) else 1.0,
        relation=accepted["relation"].mask(accepted["relation"] == "", as_found),
        reason="you accepted this link",
    )
    judged = pd.MultiIndex.from_frame(links[PAIR]).isin(pd.MultiIndex.from_frame(verdicts[PAIR]))
    return pd.concat([accepted[links.columns], links[~judged]], ignore_index=True)
