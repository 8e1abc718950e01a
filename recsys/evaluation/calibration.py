"""Whether scores that claim to be probabilities are."""

import numpy as np
import pandas as pd


def calibration(links: pd.DataFrame, bins: int = 10) -> pd.DataFrame:
    """From each predicted link's `method`, `score` and `correct`: a reliability diagram's table."""
    from sklearn.calibration import calibration_curve  # slow to import, and no worker needs it

    edges, tables = np.linspace(0, 1, bins + 1), []
    for method, own in links.groupby("method"):
        correct, mean = calibration_curve(own["correct"], own["score"], n_bins=bins)
        filled, counts = np.unique(np.searchsorted(edges[1:-1], own["score"]), return_counts=True)
        table = {"method": method, "from_score": filled / bins, "links": counts}
        tables.append(pd.DataFrame(table).assign(mean_score=mean, share_correct=correct))
    return pd.concat(tables, ignore_index=True)
