"""The folder that `experiment` writes."""

import hashlib
import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from dataset.graphs import CategoryGraphs
from dataset.io.folders import FolderFormat
from dataset.io.writing import write_table
from recsys.evaluation.calibration import calibration
from recsys.evaluation.experiment import Experiment, Method, Outcome, summarise
from recsys.evaluation.illustrations import concept_extremes, links_of_most_popular
from recsys.methods.bridge import Bridge
from recsys.methods.latent import LatentFeature
from shelfbridge.output.experiment import figures
from shelfbridge.output.experiment.results_page import PUBLISHED, results_page

RESULTS_FOLDER = FolderFormat("Shelfbridge experiment", version=1)
_PACKAGES = ("shelfbridge", "numpy", "scipy", "pandas", "pyarrow", "pystemmer", "matplotlib")


def write_results(
    folder: Path, built: CategoryGraphs, design: Experiment, outcome: Outcome, note: str
) -> None:
    counts = outcome.counts
    table, by_category = summarise(counts, ["method"]), summarise(counts, ["category", "method"])
    with RESULTS_FOLDER.writing(folder, {"note": note, **record(built, design)}) as draft:
        write_table(table.round(6), draft / "table.csv")
        write_table(by_category.round(6), draft / "categories.csv")
        write_table(counts, draft / "counts.csv")
        write_table(PUBLISHED, draft / "published.csv")
        page = results_page(built, design, table, by_category, note)
        (draft / "table.md").write_text(page, encoding="utf-8")
        title = f"Links found within two edges: {built.shop}"
        figures.save_figure(draft / "two_metrics.png", figures.two_metrics, table, title, note)
        if len(outcome.links):
            title = f"Scores against the truth: {built.shop}"
            _save(
                draft / "calibration", figures.calibration, calibration(outcome.links), title, note
            )
        if isinstance(latent := design.methods.get("latent"), LatentFeature):
            _illustrate(draft, built, design, latent, note)


def _illustrate(
    draft: Path, built: CategoryGraphs, design: Experiment, latent: LatentFeature, note: str
) -> None:
    """Figures 1 to 3 and their numbers, on the category with the most edges."""
    graph, seed = max(built.graphs, key=lambda graph: graph.adjacency.nnz), design.seeds[0]
    extremes = concept_extremes(graph, latent)
    popular = links_of_most_popular(design.partition(graph, seed), latent, seed)
    for name, draw, data, title in (
        ("concepts", figures.concepts, extremes, "Top and bottom products of the first concepts"),
        ("popularity", figures.popularity, popular, "Links of the most popular products"),
    ):
        _save(draft / name, draw, data, f"{title}: {graph.name}", note)


def _save(stem: Path, draw: figures.Drawing, data: pd.DataFrame, title: str, note: str) -> None:
    write_table(data.round(6), stem.with_suffix(".csv"))
    figures.save_figure(stem.with_suffix(".png"), draw, data, title, note)


def record(built: CategoryGraphs, design: Experiment) -> dict[str, Any]:
    """What the results depend on."""
    return {
        "shop": built.shop,
        "source_sha256": built.source_sha256,
        "rules": asdict(built.rules),
        "seeds": list(design.seeds),
        "min_component": design.min_component,
        "methods": {name: _parameters(method) for name, method in design.methods.items()},
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    }


def _parameters(method: Method) -> dict[str, Any]:
    parameters = method.model_dump(exclude={"seed"})
    if isinstance(method, Bridge):
        parameters["encoder"] = method.encoder.name if method.encoder else None
        parameters["ranker_sha256"] = hashlib.sha256(method.ranker.to_bytes()).hexdigest()
    return parameters
