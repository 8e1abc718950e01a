"""Whether scores that claim to be probabilities are."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats

_BINS = 10


def binned_scores(predicted: sparse.csr_array, lost: sparse.csr_array) -> pd.DataFrame:
    """By tenth of the scale: how many links, the sum of their scores, and how many were right."""
    right = predicted.multiply(lost).data

    def tally(scores: Floats, weights: Floats | None = None) -> Floats:
        return np.histogram(scores, _BINS, (0, 1), weights=weights)[0]

    return pd.DataFrame(
        {
            "from_score": np.arange(_BINS) / _BINS,
            "links": tally(predicted.data),
            "expected": tally(predicted.data, predicted.data),
            "correct": tally(right),
        }
    )


def calibration(bins: pd.DataFrame) -> pd.DataFrame:
    """Pooled over categories and seeds: what the scores said, beside what was true."""
    pooled = bins.groupby(["method", "from_score"], as_index=False).sum().query("links > 0")
    return pooled[["method", "from_score", "links"]].assign(
        mean_score=pooled["expected"] / pooled["links"],
        share_correct=pooled["correct"] / pooled["links"],
    )
