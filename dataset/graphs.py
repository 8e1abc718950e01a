"""One recommendation graph per category, by the rules of the paper's "Data" section."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from dataset.columns import Rows
from dataset.errors import InputError
from dataset.graph_rules import GraphRules


@dataclass(frozen=True)
class CategoryGraphs:
    """The graphs of one shop, each named after its category, and what they leave out.

    `categories` has a row for every category of the shop; `left_out` is the reason, or empty.
    `dropped_links` counts the shop's links that are in no graph, by reason.
    """

    shop: str
    source_sha256: str
    rules: GraphRules
    graphs: Sequence[Catalogue]
    categories: pd.DataFrame
    dropped_links: dict[str, int]


@dataclass(frozen=True)
class _LazySubgraphs(Sequence[Catalogue]):
    """Each graph is cut out when it is asked for, so that a large shop is in memory only once."""

    whole: Catalogue
    members: list[tuple[str, Rows]]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, members=self.members[index])
        category, rows = self.members[index]
        return replace(self.whole.take(rows), name=category)


def build_graphs(
    catalogue: Catalogue, rules: GraphRules, source_sha256: str = ""
) -> CategoryGraphs:
    usable, dropped = _usable_links(catalogue, rules)
    brand_numbers, _ = pd.factorize(usable.brand_keys.replace("", None))
    source, target = usable.link_rows
    in_a_category = np.zeros(len(source), dtype=bool)
    in_a_graph = in_a_category.copy()
    members, summary = [], []
    for category, rows in usable.rows_by_category(rules.depth):
        inside = usable.links_among(rows)
        in_a_category[inside] = True
        brands = int((np.unique(brand_numbers[rows]) >= 0).sum())
        low, high = np.sort([source[inside], target[inside]], axis=0)
        edges = len(np.unique(low * len(usable) + high))
        reason = _reason_to_leave_out(len(rows), brands, edges, rules)
        summary.append((category, len(rows), brands, edges, reason))
        if not reason:
            members.append((category, rows))
            in_a_graph[inside] = True

    names = ["category", "products", "brands", "edges", "left_out"]
    categories = pd.DataFrame(summary, columns=names)
    if not members:
        raise InputError(
            f"no category of {catalogue.name} makes a graph: {_why(categories, dropped)}"
        )
    dropped["between categories"] = int((usable.makes_edge & ~in_a_category).sum())
    dropped["inside categories that were left out"] = int((in_a_category & ~in_a_graph).sum())
    graphs = _LazySubgraphs(usable, members)
    return CategoryGraphs(catalogue.name, source_sha256, rules, graphs, categories, dict(+dropped))


def only_kinds(catalogue: Catalogue, kinds: Collection[str]) -> Catalogue:
    """The catalogue with edges from these kinds of link alone, be they filler or not."""
    present = sorted(catalogue.links["kind"].unique())
    for kind in sorted(set(kinds) - set(present)):
        listed = ", ".join(present) or "none"
        raise InputError(f"{catalogue.name} has no links of kind {kind!r} (its kinds: {listed})")
    return replace(catalogue, ignored_kinds=tuple(kind for kind in present if kind not in kinds))


def edge_list(graph: Catalogue) -> pd.DataFrame:
    """Each undirected edge once, as the ids of its `source` and `target`."""
    source, target = graph.adjacency.nonzero()
    once = source < target
    ids = graph.ids.array
    return pd.DataFrame({"source": ids.take(source[once]), "target": ids.take(target[once])})


def _usable_links(catalogue: Catalogue, rules: GraphRules) -> tuple[Catalogue, Counter[str]]:
    """The catalogue under the rules for links, and how many links each rule drops."""
    dropped: Counter[str] = Counter()
    keep = np.ones(len(catalogue.links), dtype=bool)
    for reason, breaks_rule in _link_rules(catalogue, rules):
        dropped[reason] = int((keep & breaks_rule).sum())
        keep &= ~breaks_rule
    if rules.max_links:
        catalogue = replace(catalogue, links=catalogue.links[keep].reset_index(drop=True))
    return catalogue, dropped


def _link_rules(catalogue: Catalogue, rules: GraphRules) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    source, target = catalogue.link_rows
    for kind in sorted(catalogue.ignored_kinds):
        yield f"for being {kind} (see --kind)", (catalogue.links["kind"] == kind).to_numpy()
    yield "to an unknown product", target < 0
    yield "from a product to itself", source == target
    if rules.max_links:
        place = pd.Series(catalogue.makes_edge).groupby(source).cumsum().to_numpy()
        yield f"after a product's first {rules.max_links}", place > rules.max_links


def _reason_to_leave_out(products: int, brands: int, edges: int, rules: GraphRules) -> str:
    if products < rules.min_products:
        return f"fewer than {rules.min_products} products (see --min-products)"
    if brands < rules.min_brands:
        return f"fewer than {rules.min_brands} brands (see --min-brands)"
    return "" if edges else "no links between its products"


def _why(categories: pd.DataFrame, dropped: Counter[str]) -> str:
    if not categories["edges"].any() and +dropped:
        reason, count = dropped.most_common(1)[0]
        return f"none has a link inside it; links dropped {reason}: {count:,}"
    largest = categories.nlargest(1, "products").iloc[0]
    return f"the largest, {largest['category']!r}, has {largest['left_out']}"
