"""The metrics' names in tables and figures. `--help` imports this module."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

METRIC_LABELS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "precision2": "2-precision",
    "recall2": "2-recall",
    "f1_2": "2-F1",
    "ndcg": "nDCG@10",
    "ndcg_directed": "Directed nDCG@10",
}


def against_the_best(table: pd.DataFrame, metric: str) -> dict[str, str]:
    """For each method that was tested: how far it is behind the best, and the p-value."""
    rows = table.dropna(subset=f"{metric}_p")
    gaps = rows[metric].max() - rows[metric]
    return {
        method: f"−{gap:.3f} (p {'< 0.001' if p < 0.001 else f'= {p:.3f}'})" if gap else "best"
        for method, gap, p in zip(rows["method"], gaps, rows[f"{metric}_p"], strict=True)
    }
