"""The card as Markdown, with its plot of degrees."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from dataset.graphs import CategoryGraphs
from dataset.io.graph_folder import CARD, subfolders
from shelfbridge.output.card.shape import Shape
from shelfbridge.output.experiment.figures import save_figure
from shelfbridge.output.markdown import template

_LEFT_OUT_SHOWN = 30


def write_card(
    folder: Path, built: CategoryGraphs, shapes: Sequence[Shape], record: dict[str, Any]
) -> None:
    degrees = np.concatenate([shape.degrees for shape in shapes])
    counts = pd.Series(degrees, name="degree").value_counts().sort_index().reset_index()
    save_figure(folder / "degrees.png", _draw_degrees, counts, "Products by degree", note="")
    card = template(
        "shelfbridge.output.card", "card.md.jinja", n="{:,}".format, share="{:.1%}".format
    )
    left_out = built.categories.query("left_out != ''")
    page = card.render(
        record,
        built=built,
        shapes=shapes,
        folders=subfolders(built),
        degrees=degrees,
        median_degree=np.median(degrees),
        links_by_kind=sum((Counter(shape.links_by_kind) for shape in shapes), Counter[str]()),
        left_out=len(left_out),
        largest_left_out=left_out.nlargest(_LEFT_OUT_SHOWN, "products").to_dict("records"),
    )
    (folder / CARD).write_text(page, encoding="utf-8", newline="\n")


def _draw_degrees(figure: Figure, counts: pd.DataFrame) -> None:
    axes = figure.add_subplot()
    axes.plot(counts["degree"], counts["count"], "o", markersize=4)
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)  # so that degree 0 has a place
    axes.set(yscale="log", xlim=(-0.5, None), xlabel="Edges of a product", ylabel="Products")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter("")
