from pathlib import Path
from typing import Annotated

from typer import Option

import shelfbridge
from dataset.graph_rules import GraphRules
from shelfbridge.cli.options import Columns, Db, Encoding, Links, Source, named_values
from shelfbridge.cli.terminal import MAX_ROWS, show


def build(
    source: Source,
    out: Annotated[Path, Option(help="The folder to write.")],
    min_products: Annotated[
        int, Option(help="Leave out smaller categories.")
    ] = GraphRules.min_products,
    min_brands: Annotated[
        int, Option(help="Leave out categories with fewer.")
    ] = GraphRules.min_brands,
    depth: Annotated[
        int | None, Option(help="Cut category paths to so many levels; 0 is the whole shop.")
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(help="Only links of this kind; repeatable.", show_default="all but filler"),
    ] = None,
    max_links: Annotated[
        int | None, Option(help="Only each product's first so many links.")
    ] = None,
    formats: Annotated[
        list[str] | None, Option("--format", help="Also write csv, graphml or npz; repeatable.")
    ] = None,
    partitions: Annotated[int, Option(help="Fix so many cuts by brand, for a benchmark.")] = 0,
    note: Annotated[str, Option(help="For the dataset card: credit, licence, dates.")] = "",
    links: Links = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Write one recommendation graph per category, with a manifest and a dataset card."""
    categories = shelfbridge.build(
        source,
        out=out,
        min_products=min_products,
        min_brands=min_brands,
        depth=depth,
        kinds=kind or (),
        max_links=max_links,
        formats=formats or (),
        partitions=partitions,
        note=note,
        links=links,
        columns=named_values(column),
        encoding=encoding,
        db=db,
    )
    show(categories.nlargest(MAX_ROWS, "products").sort_index())
    if len(categories) > MAX_ROWS:
        print(f"… and {len(categories) - MAX_ROWS:,} smaller ones, which manifest.json lists")
    print(f"Graphs written to {out}: {(categories['left_out'] == '').sum():,}")
