"""An experiment's tables as one Markdown page, beside the paper's."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dataset.graphs import CategoryGraphs
from recsys.evaluation.experiment import CONFIDENCE, Experiment
from recsys.evaluation.metrics import METRICS
from shelfbridge.output.experiment.metric_names import METRIC_LABELS
from shelfbridge.output.markdown import template

PUBLISHED = pd.DataFrame.from_dict(
    {
        "random": (0.002, 0.001, 0.001, 0.021, 0.008, 0.012),
        "popularity": (0.016, 0.019, 0.017, 0.080, 0.096, 0.087),
        "random-map": (0.014, 0.019, 0.016, 0.070, 0.095, 0.081),
        "one-model": (0.103, 0.132, 0.116, 0.404, 0.410, 0.407),
        "content": (0.014, 0.020, 0.016, 0.115, 0.186, 0.142),
        "neighborhood": (0.040, 0.060, 0.048, 0.137, 0.240, 0.175),
        "latent": (0.036, 0.060, 0.045, 0.174, 0.228, 0.197),
    },
    orient="index",
    columns=METRICS,
).reset_index(names="method")
"""Table 1 of the paper: 66,071 Macy's products in 49 categories."""


def results_page(
    built: CategoryGraphs,
    design: Experiment,
    table: pd.DataFrame,
    by_category: pd.DataFrame,
    note: str,
) -> str:
    return template(
        "shelfbridge.output.experiment", "table.md.jinja", metric_cells=_metric_cells
    ).render(
        built=built,
        products=len({product for graph in built.graphs for product in graph.ids}),
        seeds=list(design.seeds),
        confidence=f"{CONFIDENCE:.0%}",
        labels=list(METRIC_LABELS.values()),
        table=table.to_dict("records"),
        published=PUBLISHED.to_dict("records"),
        by_category=by_category.to_dict("records"),
        left_out=built.categories.query("left_out != ''").to_dict("records"),
        note=note,
    )


def _metric_cells(row: Mapping[Any, Any]) -> list[str]:
    """A row's six metrics, the two F1 scores with their intervals if they have any."""

    def cell(metric: str) -> str:
        text = f"{row[metric]:.3f}"
        if metric.startswith("f1") and f"{metric}_low" in row:
            text += f" ({row[f'{metric}_low']:.3f}–{row[f'{metric}_high']:.3f})"
        return text.replace("0.", ".")

    return [cell(metric) for metric in METRIC_LABELS]
