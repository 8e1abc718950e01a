"""An experiment's tables as one Markdown page."""

import re

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from dataset.graphs import CategoryGraphs
from recsys.experiment import CONFIDENCE, Experiment
from shelfbridge.results.labels import METRIC_LABELS, metric_cells
from shelfbridge.results.published import PUBLISHED


def results_page(
    built: CategoryGraphs,
    design: Experiment,
    table: pd.DataFrame,
    by_category: pd.DataFrame,
    note: str,
) -> str:
    environment = Environment(
        loader=PackageLoader("shelfbridge.results", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"literal": _literal, "metric_cells": metric_cells}
    return environment.get_template("table.md.jinja").render(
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


def _literal(text: str) -> str:
    """A shop's text with nothing left that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_\[\]<|&#!~$]", r"\\\g<0>", " ".join(text.split()))
