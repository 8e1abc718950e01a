"""An experiment's tables as one Markdown page."""

import pandas as pd

from dataset.graphs import CategoryGraphs
from recsys.evaluation.experiment import CONFIDENCE, Experiment
from shelfbridge.output.experiment.labels import METRIC_LABELS, metric_cells
from shelfbridge.output.experiment.published import PUBLISHED
from shelfbridge.output.markdown import template


def results_page(
    built: CategoryGraphs,
    design: Experiment,
    table: pd.DataFrame,
    by_category: pd.DataFrame,
    note: str,
) -> str:
    return template(
        "shelfbridge.output.experiment", "table.md.jinja", metric_cells=metric_cells
    ).render(
        built=built,
        products=len({product for graph in built.graphs for product in graph.ids}),
        seeds=list(design.seeds),
        confidence=f"{CONFIDENCE:.0%}",
        labels=list(METRIC_LABELS.values()),
        table=table.to_dict("records"),
        published=PUBLISHED.reset_index(names="method").to_dict("records"),
        by_category=by_category.to_dict("records"),
        left_out=built.categories.query("left_out != ''").to_dict("records"),
        note=note,
    )
