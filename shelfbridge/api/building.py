"""Per-category graphs from a source."""

import logging
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.graphs import CategoryGraphs, build_graphs, only_kinds
from dataset.io.graph_folder import (
    FORMATS,
    GRAPH_FOLDER,
    subfolders,
    write_graph,
    writing_graphs,
)
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.evaluation.partition import partition_by_brand
from shelfbridge.api.sources import Opened, PathLike, Source, open_source
from shelfbridge.output.card.page import write_card
from shelfbridge.output.card.shape import Shape
from shelfbridge.progress import tracked, working

logger = logging.getLogger(__name__)

MAX_PARTITIONS = 1000


@working("Building")
def build(
    source: Source,
    *,
    out: PathLike,
    min_products: int = GraphRules.min_products,
    min_brands: int = GraphRules.min_brands,
    depth: int | None = None,
    kinds: Collection[str] = (),
    max_links: int | None = None,
    formats: Collection[str] = (),
    partitions: int = 0,
    note: str = "",
    links: Source | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Write one graph per category. Returns every category, with the reason if it is `left_out`."""
    rules = GraphRules(min_products, min_brands, depth, max_links)
    kinds = _names(kinds)
    formats = _names([name.lower() for name in _names(formats)])
    for unknown in sorted(set(formats) - set(FORMATS)):
        raise InputError(f"--format {unknown}: choose from {', '.join(FORMATS)}")
    if not 0 <= partitions <= MAX_PARTITIONS:
        raise InputError(f"--partitions must be from 0 to {MAX_PARTITIONS:,}, not {partitions}")
    folder = Path(out).expanduser()
    GRAPH_FOLDER.check_destination(folder)

    opened = open_source(source, db, columns=columns, encoding=encoding, links=links)
    built = _built(opened, rules, kinds)
    record = {
        "sources": opened.sources,
        "note": note,
        "kinds": kinds,
        "formats": formats,
        "partitions": partitions,
    }
    folders, shapes = subfolders(built), []
    with writing_graphs(built, folder, **record) as draft:
        for graph in tracked(built.graphs, "Categories"):
            write_graph(graph, draft / folders[graph.name], formats, _sides(graph, partitions))
            shapes.append(Shape.of(graph))
        write_card(draft, built, shapes, record)
    return built.categories


def graphs_of(
    source: Source, rules: GraphRules, db: Location, columns: ColumnMapping | None = None
) -> CategoryGraphs:
    return _built(open_source(source, db, columns=columns), rules)


def _built(opened: Opened, rules: GraphRules, kinds: Collection[str] = ()) -> CategoryGraphs:
    catalogue = only_kinds(opened.catalogue, kinds) if kinds else opened.catalogue
    built = build_graphs(catalogue, rules, source_sha256=opened.sha256())
    for reason, count in built.categories["left_out"].value_counts().items():
        if reason:
            logger.info("Categories left out for having %s: %d", reason, count)
    for reason, count in built.dropped_links.items():
        logger.info("Links dropped %s: %d", reason, count)
    return built


def _sides(graph: Catalogue, seeds: int) -> pd.DataFrame | None:
    """The cuts that `experiment` makes with the same seeds."""
    cuts = (partition_by_brand(graph, np.random.default_rng(seed)) for seed in range(seeds))
    sides = [
        pd.DataFrame(
            {"seed": seed, "id": graph.ids, "side": np.where(cut.on_right, "right", "left")}
        )
        for seed, cut in enumerate(cuts)
    ]
    return pd.concat(sides) if sides else None


def _names(given: Collection[str]) -> tuple[str, ...]:
    """Given one by one or with commas, and sorted, so that their order changes no byte."""
    listed = given if isinstance(given, str) else ",".join(given)
    return tuple(sorted({name.strip() for name in listed.split(",")} - {""}))
