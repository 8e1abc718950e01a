"""The commands that build graphs, score methods on them, and train a ranker."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

import shelfbridge
from dataset.graph_rules import GraphRules
from shelfbridge.cli.options import (
    Columns,
    Db,
    Encoder,
    Encoding,
    Jobs,
    Links,
    Parameters,
    Ranker,
    Scheduler,
    Seed,
    Source,
    named_values,
    options,
)
from shelfbridge.cli.terminal import MAX_ROWS, show
from shelfbridge.defaults import DEFAULT_SEEDS
from shelfbridge.output.experiment.metric_names import METRIC_LABELS, against_the_best

app = Typer()

_MIN_PRODUCTS = Option(
    help="Leave out smaller categories.", show_default=str(GraphRules.min_products)
)
_MIN_BRANDS = Option(
    help="Leave out categories with fewer.", show_default=str(GraphRules.min_brands)
)


@app.command()
def build(
    context: Context,
    source: Source,
    out: Annotated[Path, Option(help="The folder to write.")],
    min_products: Annotated[int, _MIN_PRODUCTS] = GraphRules.min_products,
    min_brands: Annotated[int, _MIN_BRANDS] = GraphRules.min_brands,
    depth: Annotated[
        int | None, Option(help="Cut category paths to so many levels; 0 is the whole shop.")
    ] = None,
    kinds: Annotated[
        list[str] | None,
        Option(
            "--kind", help="Only links of this kind; repeatable.", show_default="all but filler"
        ),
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
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Write one recommendation graph per category, with a manifest and a dataset card."""
    categories = shelfbridge.build(source, **options(context))
    show(categories.nlargest(MAX_ROWS, "products").sort_index())
    if len(categories) > MAX_ROWS:
        print(f"… and {len(categories) - MAX_ROWS:,} smaller ones, which manifest.json lists")
    print(f"Graphs written to {out}: {(categories['left_out'] == '').sum():,}")


@app.command()
def experiment(
    context: Context,
    source: Annotated[str, Argument(help="A stored shop, a catalogue file, or a built folder.")],
    out: Annotated[Path | None, Option(help="The folder for tables, figures and links.")] = None,
    methods: Annotated[
        list[str] | None, Option("--method", help="Only this method; repeatable.")
    ] = None,
    seed: Seed = 0,
    seeds: Annotated[int, Option(help="How many seeds to run, from --seed up.")] = DEFAULT_SEEDS,
    parameters: Parameters = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Values to try in turn, as concepts=8,16,32; repeatable."),
    ] = None,
    min_products: Annotated[int | None, _MIN_PRODUCTS] = None,
    min_brands: Annotated[int | None, _MIN_BRANDS] = None,
    min_component: Annotated[
        int, Option(help="Drop the products of smaller connected components.")
    ] = 1,
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    note: Annotated[str, Option(help="A caption for the page and every figure.")] = "",
    db: Db = None,
) -> None:
    """Cut each category in two, and score every method on the lost links."""
    keywords: dict[str, Any] = options(context) | {"sweep": named_values(sweep)}
    table = shelfbridge.experiment(source, **keywords)
    shown = table[["method", *METRIC_LABELS]].rename(columns=METRIC_LABELS)
    if "f1_p" in table:
        shown["F1 against the best"] = table["method"].map(against_the_best(table, "f1"))
    show(shown, max_rows=len(table))
    if note:
        print(note)
    if out:
        print(f"Wrote the tables, figures and links to {out}")


@app.command()
def train(
    context: Context,
    sources: Annotated[list[str], Argument(help="Stored shops or catalogue files with links.")],
    out: Annotated[Path, Option(help="The .npz file to write, for --ranker.")],
    min_products: Annotated[int, _MIN_PRODUCTS] = GraphRules.min_products,
    encoder: Encoder = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    db: Db = None,
) -> None:
    """Train a ranker for bridge to start from."""
    show(shelfbridge.train(*sources, **options(context)))
    print(f"Wrote the ranker to {out}")
