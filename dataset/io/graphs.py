"""A shop's category graphs on disk: the folder that `build` writes and `experiment` reads."""

import re
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from slugify import slugify

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS, as_frame, complete
from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.graphs import CategoryGraphs, edge_list
from dataset.io.folders import FolderFormat
from dataset.io.writing import write_table

GRAPH_FOLDER = FolderFormat("Shelfbridge dataset", version=1)
CARD = "README.md"
FORMATS = ("parquet", "csv", "graphml", "npz")
_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_NODE_ATTRIBUTES = {
    **dict.fromkeys(["title", "description", "brand", "currency", "url"], "string"),
    **dict.fromkeys(["price", "rating"], "double"),
    **dict.fromkeys(["review_count", "listing_rank"], "long"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def subfolders(built: CategoryGraphs) -> dict[str, str]:
    """Each graph's folder. Its number keeps apart names that differ in case or punctuation."""
    names = built.categories.query("left_out == ''")["category"]
    return {name: slugify(f"{n:03} {name}", max_length=80) for n, name in enumerate(names, start=1)}


def manifest_of(built: CategoryGraphs, **record: Any) -> dict[str, Any]:
    return {
        "shop": built.shop,
        "source_sha256": built.source_sha256,
        **record,
        "rules": asdict(built.rules),
        "graphs": subfolders(built),
        "categories": built.categories.to_dict("records"),
        "dropped_links": built.dropped_links,
    }


def write_graph(
    graph: Catalogue, folder: Path, formats: Collection[str], partitions: pd.DataFrame | None
) -> None:
    """Parquet always, and the other `formats` beside it."""
    tables = {
        "products": graph.products.assign(brand_key=graph.brand_keys),
        "links": graph.links,
        "edges": edge_list(graph),
        "partitions": partitions,
    }
    for extension in {"parquet", "csv"} & {"parquet", *formats}:
        for name, table in tables.items():
            if table is not None:
                write_table(table, folder / f"{name}.{extension}")
    if "graphml" in formats:
        _write_graphml(graph, folder / "graph.graphml")
    if "npz" in formats:
        _write_edge_index(graph, folder / "edge_index.npz")


def read_graphs(folder: Path) -> CategoryGraphs:
    manifest = GRAPH_FOLDER.open(folder, editable=[CARD])
    try:
        checked = {Path(name).parent.name: (folder / name).parent for name in manifest["sha256"]}
        return CategoryGraphs(
            shop=manifest["shop"],
            source_sha256=manifest["source_sha256"],
            rules=GraphRules(**manifest["rules"]),
            graphs=[_read_graph(name, checked[path]) for name, path in manifest["graphs"].items()],
            categories=pd.DataFrame(manifest["categories"]),
            dropped_links=manifest["dropped_links"],
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"the manifest of {folder} has been damaged; build it again") from error


def _read_graph(name: str, folder: Path) -> Catalogue:
    from pyarrow import parquet

    stored = parquet.read_table(folder / "products.parquet")
    columns = complete({name: stored[name] for name in stored.column_names})
    products = as_frame(pa.table(columns).drop_columns(list(LINK_COLUMNS)))
    links = pd.read_parquet(folder / "links.parquet")
    return Catalogue(name, products, links, ignored_kinds=())


def _write_edge_index(graph: Catalogue, path: Path) -> None:
    """As PyTorch Geometric has it: two rows of node numbers, with every edge in both directions."""
    edge_index = np.array(graph.adjacency.nonzero(), dtype=np.int64)
    ids = np.array(graph.ids.tolist(), dtype=str)
    np.savez_compressed(path, edge_index=edge_index, num_nodes=len(graph), ids=ids)


def _write_graphml(graph: Catalogue, path: Path) -> None:
    from lxml import etree

    root = etree.Element("graphml", xmlns=_GRAPHML)
    for name, kind in _NODE_ATTRIBUTES.items():
        key = {"id": name, "for": "node", "attr.name": name, "attr.type": kind}
        etree.SubElement(root, "key", key)
    body = etree.SubElement(root, "graph", edgedefault="undirected")
    for product in pa.table(graph.products[["id", *_NODE_ATTRIBUTES]]).to_pylist():
        node = etree.SubElement(body, "node", id=_xml_text(product.pop("id")))
        for name, value in product.items():
            if value not in (None, ""):
                etree.SubElement(node, "data", key=name).text = _xml_text(str(value))
    for source, target in edge_list(graph).itertuples(index=False):
        etree.SubElement(body, "edge", source=_xml_text(source), target=_xml_text(target))
    path.write_bytes(
        etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
    )


def _xml_text(text: str) -> str:
    """XML cannot hold most control characters, so they are spelled out."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
