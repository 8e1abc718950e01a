"""One recommendation graph per category, by the rules of the report's "Data" section."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from dataset.columns import is_filled
from dataset.errors import InputError
from dataset.graph_rules import GraphRules

UNCATEGORISED = "(no category)"


@dataclass(frozen=True)
class CategoryGraphs:
    """The graphs of one shop, each named after its category, and what they leave out.

    `categories` has a row for every category of the shop; `left_out` is the reason, or empty.
    `dropped_links` counts the shop's links that are in no graph, by reason.
    """

    shop: str
    source_sha256: str
    rules: GraphRules
    graphs: list[Catalogue]
    categories: pd.DataFrame
    dropped_links: dict[str, int]


def build_graphs(
    catalogue: Catalogue, rules: GraphRules, source_sha256: str = ""
) -> CategoryGraphs:
    source, target = catalogue.link_rows
    proper = catalogue.makes_edge
    in_a_category = np.zeros(len(source), dtype=bool)
    in_a_graph = in_a_category.copy()
    graphs, rows = [], []
    for category, members in _categories(catalogue):
        graph = replace(catalogue.subset(members), name=category)
        inside = proper & members[source] & members[target]
        in_a_category |= inside
        brands = len(set(graph.brand_keys) - {""})
        edges = graph.adjacency.nnz // 2
        reason = _reason_to_leave_out(len(graph), brands, edges, rules)
        rows.append((category, len(graph), brands, edges, reason))
        if not reason:
            graphs.append(graph)
            in_a_graph |= inside

    categories = pd.DataFrame(rows, columns=["category", "products", "brands", "edges", "left_out"])
    if not graphs:
        largest = categories.nlargest(1, "products").iloc[0]
        raise InputError(
            f"no category of {catalogue.name} makes a graph: "
            f"the largest, {largest['category']!r}, has {largest['left_out']}"
        )
    dropped = {
        "to an unknown product": target < 0,
        "from a product to itself": source == target,
        "between categories": proper & ~in_a_category,
        "inside categories that were left out": in_a_category & ~in_a_graph,
    }
    counts = {reason: int(links.sum()) for reason, links in dropped.items() if links.any()}
    return CategoryGraphs(catalogue.name, source_sha256, rules, graphs, categories, counts)


def edge_list(graph: Catalogue) -> pd.DataFrame:
    """Each undirected edge once, as the ids of its `source` and `target`."""
    source, target = graph.adjacency.nonzero()
    once = source < target
    ids = graph.ids.array
    return pd.DataFrame({"source": ids.take(source[once]), "target": ids.take(target[once])})


def _categories(catalogue: Catalogue) -> Iterable[tuple[str, NDArray[np.bool_]]]:
    yield from catalogue.by_category()
    uncategorised = ~is_filled(catalogue.products["categories"]).to_numpy()
    if uncategorised.any():
        yield UNCATEGORISED, uncategorised


def _reason_to_leave_out(products: int, brands: int, edges: int, rules: GraphRules) -> str:
    if products < rules.min_products:
        return f"fewer than {rules.min_products} products (see --min-products)"
    if brands < rules.min_brands:
        return f"fewer than {rules.min_brands} brands (see --min-brands)"
    return "" if edges else "no links between its products"
