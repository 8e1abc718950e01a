"""Each graph's statistics, and the card that shows them as Markdown with a plot of degrees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from dataset.catalogue import Catalogue
from dataset.graphs import CategoryGraphs
from dataset.io.graphs import CARD, subfolders
from recsys.core.graph import brand_groups
from shelfbridge.output.experiment.figures import save_figure
from shelfbridge.output.markdown import template

_LEFT_OUT_SHOWN = 30


@dataclass(frozen=True)
class GraphStatistics:
    name: str
    brands: int
    unbranded: int
    edges_across_brands: int
    links_by_kind: dict[str, int]
    degrees: NDArray[np.int64]
    component_sizes: NDArray[np.intp]

    @classmethod
    def of(cls, graph: Catalogue) -> Self:
        brand = brand_groups(graph.brand_keys)
        one_end, other_end = graph.adjacency.nonzero()
        _, component = connected_components(graph.adjacency, directed=False)
        return cls(
            name=graph.name,
            brands=len(set(graph.brand_keys.unique()) - {""}),
            unbranded=int((graph.brand_keys == "").sum()),
            edges_across_brands=int((brand[one_end] != brand[other_end]).sum()) // 2,
            links_by_kind={str(kind): n for kind, n in graph.links["kind"].value_counts().items()},
            degrees=graph.degrees,
            component_sizes=np.bincount(component),
        )

    @property
    def products(self) -> int:
        return len(self.degrees)

    @property
    def edges(self) -> int:
        return int(self.degrees.sum()) // 2

    @property
    def isolated(self) -> int:
        return int((self.degrees == 0).sum())


def write_card(
    folder: Path,
    built: CategoryGraphs,
    statistics: Sequence[GraphStatistics],
    record: dict[str, Any],
) -> None:
    degrees = np.concatenate([graph.degrees for graph in statistics])
    counts = pd.Series(degrees, name="degree").value_counts().sort_index().reset_index()
    save_figure(folder / "degrees.png", _draw_degrees, counts, "Products by degree", note="")
    card = template(
        "shelfbridge.output.card", "card.md.jinja", n="{:,}".format, share="{:.1%}".format
    )
    left_out = built.categories.query("left_out != ''")
    page = card.render(
        record,
        built=built,
        statistics=statistics,
        folders=subfolders(built),
        degrees=degrees,
        median_degree=np.median(degrees),
        links_by_kind=sum((Counter(graph.links_by_kind) for graph in statistics), Counter[str]()),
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
