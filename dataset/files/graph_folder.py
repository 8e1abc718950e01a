"""A shop's category graphs on disk: the folder that `build` writes and `experiment` reads."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd
from slugify import slugify

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, LINK_COLUMNS
from dataset.files.folders import FolderFormat
from dataset.files.writing import write_table
from dataset.graph_rules import GraphRules
from dataset.graphs import CategoryGraphs, edge_list

GRAPH_FOLDER = FolderFormat("Shelfbridge dataset", version=1)


def write_graphs(built: CategoryGraphs, folder: Path) -> None:
    # The number keeps apart categories whose names differ only in case or punctuation.
    subfolders = {
        graph.name: slugify(f"{number:03} {graph.name}", max_length=80)
        for number, graph in enumerate(built.graphs, start=1)
    }
    record = {
        "shop": built.shop,
        "source_sha256": built.source_sha256,
        "rules": asdict(built.rules),
        "graphs": subfolders,
        "categories": built.categories.to_dict("records"),
        "dropped_links": built.dropped_links,
    }
    with GRAPH_FOLDER.writing(folder, record) as draft:
        for graph in built.graphs:
            here = draft / subfolders[graph.name]
            write_table(graph.products, here / "products.parquet")
            write_table(graph.links, here / "links.parquet")
            write_table(edge_list(graph), here / "edges.parquet")


def read_graphs(folder: Path) -> CategoryGraphs:
    manifest = GRAPH_FOLDER.open(folder)
    return CategoryGraphs(
        shop=manifest["shop"],
        source_sha256=manifest["source_sha256"],
        rules=GraphRules(**manifest["rules"]),
        graphs=[_read_graph(name, folder / path) for name, path in manifest["graphs"].items()],
        categories=pd.DataFrame(manifest["categories"]),
        dropped_links=manifest["dropped_links"],
    )


def _read_graph(name: str, folder: Path) -> Catalogue:
    dtypes = {column: dtype for column, dtype in COLUMNS.items() if column not in LINK_COLUMNS}
    products = pd.read_parquet(folder / "products.parquet", dtype_backend="pyarrow").astype(dtypes)
    return Catalogue(name, products, pd.read_parquet(folder / "links.parquet"))
