"""The folder that `experiment` writes."""

import hashlib
import platform
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from dataset.graphs import CategoryGraphs
from dataset.io.folders import FolderFormat
from dataset.io.writing import write_table
from recsys.evaluation.calibration import calibration
from recsys.evaluation.experiment import Experiment, Method, Trial
from recsys.evaluation.illustrations import concept_extremes, links_of_most_popular
from recsys.evaluation.summary import summarise
from recsys.methods.bridge import Bridge
from recsys.methods.latent import LatentFeature
from shelfbridge.output.experiment import figures
from shelfbridge.output.experiment.results_page import PUBLISHED, results_page

RESULTS_FOLDER = FolderFormat("Shelfbridge experiment", version=1)
_PACKAGES = ("shelfbridge", "numpy", "scipy", "pandas", "pyarrow", "pystemmer", "matplotlib")
_LINKS = pa.schema(
    {"category": pa.string(), "seed": pa.int64()}
    | dict.fromkeys(["method", "left_id", "right_id"], pa.string())
    | {"score": pa.float64(), "correct": pa.bool_()}
)


@dataclass(frozen=True)
class Results:
    built: CategoryGraphs
    design: Experiment
    trials: Sequence[Trial]
    table: pd.DataFrame
    swept: pd.DataFrame
    """By `method` and its bare `name`, a column for each swept parameter."""
    note: str


def write_results(folder: Path, results: Results) -> None:
    built, design, note = results.built, results.design, results.note
    counts = design.counts(results.trials)
    by_category = summarise(counts, ["category", "method"])
    with RESULTS_FOLDER.writing(folder, {"note": note, **record(built, design)}) as draft:
        # A p-value or a swept value may be far smaller than a metric's last digit.
        write_table(results.table.round(dict.fromkeys(by_category, 6)), draft / "table.csv")
        write_table(by_category.round(6), draft / "categories.csv")
        write_table(counts.round(6), draft / "counts.csv")
        write_table(PUBLISHED, draft / "published.csv")
        _write_links((trial.links for trial in results.trials), draft / "links.parquet")
        _write_links((trial.rankings for trial in results.trials), draft / "rankings.parquet")
        page = results_page(built, counts, results.table, by_category, note)
        (draft / "table.md").write_text(page, encoding="utf-8")
        _draw(draft, results)


def _write_links(tables: Iterable[pd.DataFrame], path: Path) -> None:
    """A trial at a time, since as plain text all of them may not fit in memory."""
    with parquet.ParquetWriter(path, _LINKS, compression="zstd") as writer:
        for table in filter(len, tables):
            columns = pa.Table.from_pandas(table[_LINKS.names], preserve_index=False)
            writer.write_table(columns.cast(_LINKS))


def _draw(draft: Path, results: Results) -> None:
    built, design, table, note = results.built, results.design, results.table, results.note
    title = f"Links found within two edges: {built.shop}"
    figures.save_figure(draft / "two_metrics.png", figures.two_metrics, table, title, note)
    if len(results.swept.columns) == 1:
        key = results.swept.columns[0]
        points = table.assign(name=results.swept.index.get_level_values("name"))
        points["value"] = results.swept[key].array
        title = f"A sweep of {key}: {built.shop}"
        figures.save_figure(draft / "sweep.png", figures.sweep, points, title, note)
    scored = pd.concat(
        trial.links.loc[trial.links["is_probability"], ["method", "score", "correct"]]
        for trial in results.trials
    )
    if len(scored):
        title = f"Scores against the truth: {built.shop}"
        _save(draft / "calibration", figures.calibration, calibration(scored), title, note)
    if isinstance(latent := design.methods.get("latent"), LatentFeature):
        _illustrate(draft, built, design, latent, note)


def _illustrate(
    draft: Path, built: CategoryGraphs, design: Experiment, latent: LatentFeature, note: str
) -> None:
    """Figures 1 to 3 and their numbers, on the category with the most edges."""
    graph, seed = max(built.graphs, key=lambda graph: graph.adjacency.nnz), design.seeds[0]
    extremes = concept_extremes(graph, latent)
    popular = links_of_most_popular(design.partition(graph, seed), latent)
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


def plain_parameters(method: Method) -> dict[str, Any]:
    """As JSON can hold them: a user's method may have any object for a parameter."""

    def plain(value: object) -> object:
        value = value.item() if isinstance(value, np.generic) else value
        is_finite = isinstance(value, float) and np.isfinite(value)
        return value if is_finite or isinstance(value, str | int | None) else reprlib.repr(value)

    return {name: plain(value) for name, value in method.settable().items() if name != "seed"}


def _parameters(method: Method) -> dict[str, Any]:
    parameters = plain_parameters(method)
    if isinstance(method, Bridge):
        parameters["encoder"] = method.encoder.name if method.encoder else None
        parameters["ranker_sha256"] = hashlib.sha256(method.ranker.to_bytes()).hexdigest()
    return parameters
