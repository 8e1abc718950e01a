"""Per-category graphs from a source."""

import logging
from pathlib import Path

import pandas as pd

from dataset.files.graph_folder import GRAPH_FOLDER, write_graphs
from dataset.files.layout import Choices
from dataset.graph_rules import GraphRules
from dataset.graphs import CategoryGraphs, build_graphs
from dataset.location import Location
from shelfbridge.api.sources import PathLike, Source, fingerprint, load

logger = logging.getLogger(__name__)


def build(
    source: Source,
    *,
    out: PathLike,
    min_products: int = GraphRules.min_products,
    min_brands: int = GraphRules.min_brands,
    db: Location = None,
) -> pd.DataFrame:
    """Write one graph per category. Returns every category, with the reason if it is `left_out`."""
    folder = Path(out).expanduser()
    GRAPH_FOLDER.check_destination(folder)
    built = graphs_of(source, GraphRules(min_products, min_brands), db)
    write_graphs(built, folder)
    return built.categories


def graphs_of(
    source: Source, rules: GraphRules, db: Location, columns: Choices | None = None
) -> CategoryGraphs:
    catalogue = load(source, db, columns=columns)
    built = build_graphs(catalogue, rules, source_sha256=fingerprint(source, catalogue))
    for reason, count in built.categories["left_out"].value_counts().items():
        if reason:
            logger.info("Categories left out for having %s: %d", reason, count)
    for reason, count in built.dropped_links.items():
        logger.info("Links dropped %s: %d", reason, count)
    return built
