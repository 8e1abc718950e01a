"""The metrics' names in tables and figures. `--help` imports this module."""

METRIC_LABELS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "precision2": "2-precision",
    "recall2": "2-recall",
    "f1_2": "2-F1",
}
