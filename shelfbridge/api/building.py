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
from dataset.io.graphs import (
    FORMATS,
    GRAPH_FOLDER,
    manifest_of,
    read_graphs,
    subfolders,
    write_graph,
)
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.evaluation.partition import seeded_partition
from shelfbridge.api.sources import LoadedSource, PathLike, Source, open_source
from shelfbridge.output.card.page import GraphStatistics, write_card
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
    """Write a dataset folder with one recommendation graph for each category.

    Args:
        source: A stored shop's name, a catalogue file or its URL, or a DataFrame.
        out: The folder to write. It may replace an earlier, unedited dataset.
        min_products: Categories with fewer products are left out.
        min_brands: Categories with fewer brands are left out.
        depth: Cuts category paths to this many levels; 0 makes one graph of the whole shop.
        kinds: The kinds of link that make edges; by default all but `filler`.
        max_links: Only so many of a product's first links to known products count.
        formats: Any of `csv`, `graphml` and `npz`, to write beside Parquet.
        partitions: How many of `experiment`'s partitions by brand to write, from seed 0.
        note: Credit, licence or dates, for the dataset card.
        links: A file or DataFrame of further links, with `source` and `target` columns.
        columns: Your header for a catalogue column, such as `{"id": "Artikel"}`.
        encoding: The encoding of text files.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each `category`: its numbers of `products`, `brands` and `edges`, and in
        `left_out` the reason if it has no graph.

    Example:
        >>> categories = shelfbridge.build("theirs", out="graphs", depth=2)
    """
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
    folders, statistics = subfolders(built), []
    with GRAPH_FOLDER.writing(folder, manifest_of(built, **record)) as draft:
        for graph in tracked(built.graphs, "Categories"):
            write_graph(graph, draft / folders[graph.name], formats, _partitions(graph, partitions))
            statistics.append(GraphStatistics.of(graph))
        write_card(draft, built, statistics, record)
    return built.categories


def open_graphs(
    source: Source,
    min_products: int | None,
    min_brands: int | None,
    db: Location,
    columns: ColumnMapping | None,
    encoding: str,
) -> CategoryGraphs:
    """Those of a folder that `build` wrote, or else those that it would write."""
    given = {"min_products": min_products, "min_brands": min_brands}
    rules = {name: number for name, number in given.items() if number is not None}
    if isinstance(source, pd.DataFrame | Catalogue) or not Path(source).expanduser().is_dir():
        return graphs_of(source, GraphRules(**rules), db, columns, encoding)
    if rules:
        raise InputError(
            f"{source} is already built; give --min-products and --min-brands to build"
        )
    return read_graphs(Path(source).expanduser())


def graphs_of(
    source: Source,
    rules: GraphRules,
    db: Location,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
) -> CategoryGraphs:
    return _built(open_source(source, db, columns=columns, encoding=encoding), rules)


def _built(opened: LoadedSource, rules: GraphRules, kinds: Collection[str] = ()) -> CategoryGraphs:
    catalogue = opened.catalogue.published()
    catalogue = only_kinds(catalogue, kinds) if kinds else catalogue
    built = build_graphs(catalogue, rules, source_sha256=opened.sha256())
    for reason, count in built.categories["left_out"].value_counts().items():
        if reason:
            logger.info("Categories left out for having %s: %d", reason, count)
    for reason, count in built.dropped_links.items():
        logger.info("Links dropped %s: %d", reason, count)
    return built


def _partitions(graph: Catalogue, seeds: int) -> pd.DataFrame | None:
    """The partitions that `experiment` makes with the same seeds."""
    splits = (seeded_partition(graph, seed) for seed in range(seeds))
    sides = [
        pd.DataFrame(
            {"seed": seed, "id": graph.ids, "side": np.where(split.on_right, "right", "left")}
        )
        for seed, split in enumerate(splits)
    ]
    return pd.concat(sides) if sides else None


def _names(given: Collection[str]) -> tuple[str, ...]:
    """Given one by one or with commas, and sorted, so that their order changes no byte."""
    listed = given if isinstance(given, str) else ",".join(given)
    return tuple(sorted({name.strip() for name in listed.split(",")} - {""}))
