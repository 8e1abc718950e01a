"""One graph in the formats that graph libraries read."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from dataset.catalogue import Catalogue
from dataset.graphs import edge_list

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_NODE_ATTRIBUTES = {
    **dict.fromkeys(["title", "description", "brand", "currency", "url"], "string"),
    **dict.fromkeys(["price", "rating"], "double"),
    **dict.fromkeys(["review_count", "listing_rank"], "long"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_edge_index(graph: Catalogue, path: Path) -> None:
    """As PyTorch Geometric has it: two rows of node numbers, with every edge in both directions."""
    edge_index = np.array(graph.adjacency.nonzero(), dtype=np.int64)
    ids = np.array(graph.ids.tolist(), dtype=str)
    np.savez_compressed(path, edge_index=edge_index, num_nodes=len(graph), ids=ids)


def write_graphml(graph: Catalogue, path: Path) -> None:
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
