"""A person's verdicts on links, which outrank any method."""

import pandas as pd

from dataset.catalogue import Catalogue
from recsys.matching.matcher import RELATED, SAME

ACCEPT, REJECT = "accept", "reject"
PAIR = ["left_id", "right_id"]


def verdicts_on(feedback: pd.DataFrame, left: Catalogue, right: Catalogue) -> pd.DataFrame:
    """The last verdict on each pair of these two shops, whichever way round it was saved."""
    swapped = (feedback["left_shop"] == right.name) & (feedback["right_shop"] == left.name)
    swapped &= left.name != right.name
    verdicts = feedback.assign(
        left_id=feedback["left_id"].mask(swapped, feedback["right_id"]),
        right_id=feedback["right_id"].mask(swapped, feedback["left_id"]),
    )
    last = verdicts.drop_duplicates(PAIR, keep="last")[[*PAIR, "relation", "verdict"]]
    return within(last, left, right)


def within(verdicts: pd.DataFrame, left: Catalogue, right: Catalogue) -> pd.DataFrame:
    return verdicts[verdicts["left_id"].isin(left.ids) & verdicts["right_id"].isin(right.ids)]


def corrected(links: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Without the rejected links, and with the accepted ones first, at the top of the scale."""
    accepted = verdicts[verdicts["verdict"] == ACCEPT]
    as_found = accepted[PAIR].merge(links, how="left")["relation"].fillna(RELATED).to_numpy()
    accepted = accepted.assign(
        score=max(1.0, links["score"].max()) if len(links) else 1.0,
        relation=accepted["relation"].mask(accepted["relation"] == "", as_found),
        reason="you accepted this link",
    )
    confirmed = accepted[accepted["relation"] == SAME]
    contradicted = links["left_id"].isin(confirmed["left_id"]) | links["right_id"].isin(
        confirmed["right_id"]
    )
    links = links.assign(relation=links["relation"].mask(contradicted, RELATED))
    judged = pd.MultiIndex.from_frame(links[PAIR]).isin(pd.MultiIndex.from_frame(verdicts[PAIR]))
    return pd.concat([accepted[links.columns], links[~judged]], ignore_index=True)
