"""The paper's Figures 1 to 4, drawn from an experiment's own numbers."""

import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from shelfbridge.output.experiment.metric_names import METRIC_LABELS

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#000000", "#999999"]
_STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "text.parse_math": False,  # "$5 off $50" is a title, not a formula
}
_REFERENCES = ["random", "popularity", "random-map", "one-model"]
"""Floors and a ceiling, which the paper's Figure 4 leaves out."""
_CONCEPTS_SHOWN = 2

Drawing = Callable[[Figure, pd.DataFrame], None]


def save_figure(path: Path, draw: Drawing, data: pd.DataFrame, title: str, note: str) -> None:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently")
        figure = Figure(figsize=(10, 6), dpi=120, layout="constrained")
        figure.suptitle(_shortened(title, 110), fontweight="bold")
        if note:
            figure.supxlabel(_shortened(note, 140), fontsize="small", style="italic")
        draw(figure, data)
        figure.savefig(path)


def concepts(figure: Figure, extremes: pd.DataFrame) -> None:
    shown = extremes[extremes["concept"] <= _CONCEPTS_SHOWN]
    for position, (concept, products) in enumerate(shown.groupby("concept"), start=1):
        axes = figure.add_subplot(_CONCEPTS_SHOWN, 1, position)
        colours = np.where(products["end"] == "top", _COLOURS[0], _COLOURS[1])
        titles = [_shortened(title, 70) for title in products["title"]]
        axes.barh(range(len(products)), products["value"], color=colours, tick_label=titles)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.invert_yaxis()
        axes.tick_params(labelsize="small")
        axes.set_title(f"Concept {concept}", fontsize="medium")


def popularity(figure: Figure, popular: pd.DataFrame) -> None:
    series = {
        "lost": "Lost links (the gold standard)",
        "with_popularity": "latent, with popularity",
        "without_popularity": "latent, without popularity",
    }
    axes = figure.add_subplot()
    ranks = np.arange(1, len(popular) + 1)
    for offset, (column, label) in enumerate(series.items(), start=-1):
        axes.bar(ranks + 0.28 * offset, popular[column], 0.28, label=label)
    axes.set(xticks=ranks, xlabel="Product, by popularity", ylabel="Links across the cut")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.2)
    axes.legend(ncols=3, loc="upper center")


def two_metrics(figure: Figure, table: pd.DataFrame) -> None:
    metrics = ["precision2", "recall2", "f1_2"]
    rows = _leading(table).to_dict("records")
    axes = figure.add_subplot()
    width = 0.8 / len(rows)
    for number, row in enumerate(rows):
        heights = np.array([row[metric] for metric in metrics])
        lows, highs = ([row.get(f"{m}_{end}", row[m]) for m in metrics] for end in ("low", "high"))
        places = np.arange(len(metrics)) + (number - (len(rows) - 1) / 2) * width
        errors = [heights - lows, highs - heights]
        bars = axes.bar(places, heights, width * 0.95, yerr=errors, label=row["method"])
        axes.bar_label(bars, fmt="{:.3f}", padding=2, fontsize="small")
    axes.set_xticks(range(len(metrics)), [METRIC_LABELS[metric] for metric in metrics])
    axes.margins(y=0.2)
    axes.set_ylim(bottom=0)
    axes.legend(ncols=min(len(rows), 3), loc="upper center")


def sweep(figure: Figure, points: pd.DataFrame) -> None:
    """`points` is Table 1 with each row's bare `name` and swept `value`, if it has one."""
    swept = points.dropna(subset="value")
    if pd.api.types.is_numeric_dtype(swept["value"]):
        swept = swept.sort_values("value", kind="stable")
    places, values = pd.factorize(swept["value"])
    lines = swept.assign(place=places).groupby("name", sort=False)
    levels = _leading(points[points["value"].isna()]).to_dict("records")
    for axes, metric in zip(figure.subplots(1, 3), ["f1", "f1_2", "ndcg"], strict=True):
        for name, line in lines:
            axes.plot(line["place"], line[metric], marker="o", label=name)
            if f"{metric}_low" in line:
                interval = line[f"{metric}_low"], line[f"{metric}_high"]
                axes.fill_between(line["place"], *interval, alpha=0.15)
        for row in levels:
            axes.plot([0, len(values) - 1], [row[metric]] * 2, "--", label=row["method"])
        axes.set_xticks(range(len(values)), [_shortened(str(value), 16) for value in values])
        axes.set(title=METRIC_LABELS[metric], ylim=(0, None))
    axes.legend(loc="lower right")


def calibration(figure: Figure, bins: pd.DataFrame) -> None:
    axes = figure.add_subplot()
    axes.plot([0, 1], [0, 1], linestyle="--", color=_COLOURS[-1], label="A true probability")
    for method, points in bins.groupby("method"):
        axes.plot(points["mean_score"], points["share_correct"], marker="o", label=method)
    first = bins[bins["method"] == bins["method"].iloc[0]]
    for links, *point in first[["links", "mean_score", "share_correct"]].itertuples(index=False):
        axes.annotate(f"{links:,}", (point[0], point[1]), (6, -12), textcoords="offset points")
    axes.set(xlabel="Score (the figures count links)", ylabel="Share that were lost links")
    axes.legend(loc="upper left")


def _leading(table: pd.DataFrame) -> pd.DataFrame:
    """The methods that compete, in their order; of more than there are colours, the best."""
    main = table[~table["method"].str.replace(r" \(.*", "", regex=True).isin(_REFERENCES)]
    return (main if len(main) else table).nlargest(len(_COLOURS), "f1_2").sort_index()


def _shortened(text: str, width: int) -> str:
    return next(iter(textwrap.wrap(text, width, max_lines=1, placeholder="…")), "")
