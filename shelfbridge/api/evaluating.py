"""The experiment in three steps, for predictions that are made elsewhere."""

import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.core.link_table import NO_PAIRS
from recsys.evaluation.metrics import labelled_count
from recsys.evaluation.partition import Partition, seeded_partition
from recsys.evaluation.summary import results_table
from shelfbridge.api.building import open_graphs
from shelfbridge.api.predictions import UNNAMED, Prediction, Predictions, read_predictions
from shelfbridge.api.sources import Source

__all__ = ["Catalogue", "Partition", "evaluate", "load_graphs", "partition"]

logger = logging.getLogger(__name__)


def load_graphs(
    source: Source,
    *,
    min_products: int | None = None,
    min_brands: int | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> dict[str, Catalogue]:
    """Load the graphs that `experiment` would use, one for each category.

    Args:
        source: A stored shop, a catalogue file or DataFrame, or a folder that `build` wrote.
        min_products: Leave out smaller categories. Not for a built folder.
        min_brands: Leave out categories with fewer brands. Not for a built folder.
        columns: Which of a file's headers to read as which column, as `{"title": "Name"}`.
        encoding: The encoding of a text file.
        db: The store, as a path or URL.

    Returns:
        By category, a `Catalogue` with `products`, `links`, `ids`, `text` and `adjacency`.

    Example:
        >>> graphs = shelfbridge.load_graphs("shop.csv")
        >>> graphs["Dresses"].adjacency
    """
    built = open_graphs(source, min_products, min_brands, db, columns, encoding)
    return {graph.name: graph for graph in built.graphs}


def partition(graph: Catalogue, seed: int = 0, *, min_component: int = 1) -> Partition:
    """Cut a graph in two by brand, exactly as `experiment` does with that seed.

    Args:
        graph: One of the values of `load_graphs`.
        seed: Decides which brands fall on which side.
        min_component: Drop the products of smaller connected components.

    Returns:
        A `Partition`. Its `left` and `right` are catalogues with no trace of the links between
        them. `lost` holds those, left by right, and `whole` is the graph: show a method neither.

    Example:
        >>> cut = shelfbridge.partition(graphs["Dresses"], seed=1)
        >>> links = shelfbridge.link(cut.left, cut.right, seed=1)
    """
    if not isinstance(graph, Catalogue):
        raise InputError(f"partition takes one value of load_graphs, not a {type(graph).__name__}")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"the seed must be a whole number from 0, not {seed!r}")
    return seeded_partition(graph, int(seed), min_component)


def evaluate(
    links: Any, partitions: Partition | Iterable[Partition], *, rankings: Any = None
) -> pd.DataFrame:
    """Score predicted links against those that the partitions lost, as `experiment` does.

    Args:
        links: A DataFrame or file with a row for each predicted link: `left_id`, `right_id` and
            `score`. Columns `category` and `seed` say which partition a row is for, and `method`
            whose it is. With a column `chosen`, the other rows are only ranked. Or, for each
            partition in turn, a DataFrame or a left-by-right matrix of scores.
        partitions: One result of `partition`, or several.
        rankings: Likewise, each left product's ten or more best right products, for nDCG@10.
            By default, `links`. They are ordered by `score`, and then as they stand.

    Returns:
        The table of `experiment`, with a row for each `method`.

    Example:
        >>> cuts = [shelfbridge.partition(g, seed) for g in graphs.values() for seed in range(3)]
        >>> shelfbridge.evaluate("my-links.csv", cuts, rankings="my-top-ten.csv")
    """
    cuts = _checked(partitions)
    chosen = _completed(read_predictions(links, cuts), cuts, "links")
    ranked = chosen
    if rankings is not None:
        ranked = _completed(read_predictions(rankings, cuts), cuts, "rankings")
    for method in sorted(chosen.keys() ^ ranked.keys()):
        raise InputError(f"the method {method!r} is in only one of the links and the rankings")
    counts = pd.DataFrame(
        labelled_count(method, chosen[method][cut].chosen, ranked[method][cut].scored, cut)
        for cut in cuts
        for method in chosen
    )
    return results_table(counts)


def _checked(partitions: Partition | Iterable[Partition]) -> list[Partition]:
    cuts = list(partitions) if isinstance(partitions, Iterable) else [partitions]
    if not cuts or not all(isinstance(cut, Partition) for cut in cuts):
        raise InputError("evaluate takes the links, and then one or more results of partition")
    if len({(cut.category, cut.seed) for cut in cuts}) < len(cuts):
        raise InputError("two of the partitions have the same category and seed")
    if len({cut.category for cut in cuts}) * len({cut.seed for cut in cuts}) > len(cuts):
        raise InputError("categories are pooled seed by seed, so give each the same seeds")
    if not any(cut.lost.nnz for cut in cuts):
        raise InputError("these partitions lost no link, so there is nothing to find")
    return cuts


def _completed(found: Predictions, cuts: list[Partition], what: str) -> Predictions:
    """A method may find nothing in a partition, and then misses all that it lost."""
    found, nothing = found or {UNNAMED: {}}, dict.fromkeys(cuts, Prediction(NO_PAIRS, NO_PAIRS))
    for method, predictions in found.items():
        if missing := len(cuts) - len(predictions):
            logger.warning("%s: no %s for %d of %d partitions", method, what, missing, len(cuts))
    return {method: nothing | predictions for method, predictions in found.items()}
