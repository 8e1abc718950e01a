"""How metrics are named and written for people."""

from collections.abc import Mapping
from typing import Any

METRIC_LABELS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "precision2": "2-precision",
    "recall2": "2-recall",
    "f1_2": "2-F1",
}


def metric_cells(row: Mapping[Any, Any]) -> list[str]:
    """A row's six metrics, the two F1 scores with their intervals if they have any."""

    def cell(metric: str) -> str:
        text = f"{row[metric]:.3f}"
        if metric.startswith("f1") and f"{metric}_low" in row:
            text += f" ({row[f'{metric}_low']:.3f}–{row[f'{metric}_high']:.3f})"
        return text.replace("0.", ".")

    return [cell(metric) for metric in METRIC_LABELS]
