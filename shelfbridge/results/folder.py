"""The folder that `experiment` writes."""

import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from dataset.files.folders import FolderFormat
from dataset.files.writing import write_table
from dataset.graphs import CategoryGraphs
from recsys.experiment import Experiment, summarise
from recsys.illustrations import concept_extremes, links_of_most_popular
from recsys.methods.latent import LatentFeature
from shelfbridge.results import figures
from shelfbridge.results.markdown import results_page
from shelfbridge.results.published import PUBLISHED

RESULTS_FOLDER = FolderFormat("Shelfbridge experiment", version=1)
_PACKAGES = ("shelfbridge", "numpy", "scipy", "pandas", "pyarrow", "pystemmer", "matplotlib")


def write_results(
    folder: Path, built: CategoryGraphs, design: Experiment, counts: pd.DataFrame, note: str
) -> None:
    table, by_category = summarise(counts, ["method"]), summarise(counts, ["category", "method"])
    with RESULTS_FOLDER.writing(folder, _record(built, design, note)) as draft:
        write_table(table.round(6), draft / "table.csv")
        write_table(by_category.round(6), draft / "categories.csv")
        write_table(counts, draft / "counts.csv")
        write_table(PUBLISHED.reset_index(names="method"), draft / "published.csv")
        page = results_page(built, design, table, by_category, note)
        (draft / "table.md").write_text(page, encoding="utf-8")
        title = f"Links found within two edges: {built.shop}"
        figures.save_figure(draft / "two_metrics.png", figures.two_metrics, table, title, note)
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
        write_table(data.round(6), draft / f"{name}.csv")
        figures.save_figure(draft / f"{name}.png", draw, data, f"{title}: {graph.name}", note)


def _record(built: CategoryGraphs, design: Experiment, note: str) -> dict[str, Any]:
    return {
        "shop": built.shop,
        "source_sha256": built.source_sha256,
        "note": note,
        "rules": asdict(built.rules),
        "seeds": list(design.seeds),
        "min_component": design.min_component,
        "methods": {name: m.model_dump(exclude={"seed"}) for name, m in design.methods.items()},
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    }
