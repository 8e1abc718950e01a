"""An experiment's tables as one Markdown page, beside the paper's."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dataset.graphs import CategoryGraphs
from recsys.evaluation.metrics import PAPER_METRICS
from recsys.evaluation.summary import CONFIDENCE, TESTED, is_contender, sampling_unit
from shelfbridge.output.experiment.metric_names import METRIC_LABELS, against_the_best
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
    columns=PAPER_METRICS,
).reset_index(names="method")
"""Table 1 of the paper: 66,071 Macy's products in 49 categories."""


def results_page(
    built: CategoryGraphs,
    counts: pd.DataFrame,
    table: pd.DataFrame,
    by_category: pd.DataFrame,
    note: str,
) -> str:
    return template("shelfbridge.output.experiment", "table.md.jinja", cell=_cell).render(
        built=built,
        products=len({product for graph in built.graphs for product in graph.ids}),
        seeds=list(counts["seed"].unique()),
        confidence=f"{CONFIDENCE:.0%}",
        labels=METRIC_LABELS,
        tests={m: against_the_best(table, m) for m in TESTED if f"{m}_p" in table},
        unit=sampling_unit(counts),
        has_ceiling=not all(map(is_contender, table["method"])),
        table=table.to_dict("records"),
        published=PUBLISHED.to_dict("records"),
        by_category=by_category.to_dict("records"),
        left_out=built.categories.query("left_out != ''").to_dict("records"),
        note=note,
    )


def _cell(row: Mapping[Any, Any], metric: str) -> str:
    """The tested metrics come with their intervals, if they have any."""
    text = f"{row[metric]:.3f}"
    if metric in TESTED and f"{metric}_low" in row:
        text += f" ({row[f'{metric}_low']:.3f}–{row[f'{metric}_high']:.3f})"
    return text.replace("0.", ".")
