"""`--feedback`: a file of verdicts, shared out among the pairs of shops that it speaks of."""

import logging
from collections.abc import Sequence

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.corrections import read_verdicts
from recsys.matching import verdicts_on
from shelfbridge.api.sources import Source, as_input

logger = logging.getLogger(__name__)


def verdicts_for(
    feedback: Source | None, ours: Catalogue, rivals: Sequence[Catalogue]
) -> list[pd.DataFrame]:
    """Two shops may use the same ids, so a row that names a rival is for that rival alone."""
    rows = read_verdicts(None if feedback is None else as_input(feedback, "utf-8"))
    named = set(rows["right_shop"]) - {""}
    verdicts = []
    for rival in rivals:
        # A file about one rival still holds when that rival comes under another name.
        renamed = len(rivals) == 1 and len(named) == 1
        meant = (
            renamed | rows["right_shop"].isin(["", rival.name]) | (rows["left_shop"] == rival.name)
        )
        verdicts.append(verdicts_on(rows[meant], ours, rival))
    used = sum(map(len, verdicts))
    if len(rows) and not used:
        raise InputError("no row of the feedback names a product of each of these shops")
    if used < len(rows):
        logger.info("Feedback rows that are repeated or about other products: %d", len(rows) - used)
    return verdicts
