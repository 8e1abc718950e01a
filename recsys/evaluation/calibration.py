"""Whether scores that claim to be probabilities are."""

import numpy as np
import pandas as pd


def calibration(links: pd.DataFrame, bins: int = 10) -> pd.DataFrame:
    """From each predicted link's `method`, `score` and `correct`: a reliability diagram's table."""
    inner_edges = np.linspace(0, 1, bins + 1)[1:-1]
    binned = links.assign(from_score=np.searchsorted(inner_edges, links["score"]) / bins)
    return binned.groupby(["method", "from_score"], as_index=False).agg(
        links=("score", "size"), mean_score=("score", "mean"), share_correct=("correct", "mean")
    )
