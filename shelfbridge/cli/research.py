from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import shelfbridge
from dataset.graph_rules import GraphRules
from shelfbridge.cli.linking import Encoder, Ranker
from shelfbridge.cli.options import Columns, Db, Jobs, Parameters, Scheduler, Seed, named_values
from shelfbridge.cli.terminal import show
from shelfbridge.defaults import DEFAULT_SEEDS
from shelfbridge.output.experiment.labels import METRIC_LABELS

app = Typer()

_MIN_PRODUCTS = Option(
    help="Leave out smaller categories.", show_default=str(GraphRules.min_products)
)
_MIN_BRANDS = Option(
    help="Leave out categories with fewer.", show_default=str(GraphRules.min_brands)
)


@app.command()
def experiment(
    source: Annotated[str, Argument(help="A stored shop, a catalogue file, or a built folder.")],
    out: Annotated[Path | None, Option(help="The folder for tables and figures.")] = None,
    method: Annotated[list[str] | None, Option(help="Only this method; repeatable.")] = None,
    seed: Seed = 0,
    seeds: Annotated[int, Option(help="How many seeds to run, from --seed up.")] = DEFAULT_SEEDS,
    parameters: Parameters = None,
    min_products: Annotated[int | None, _MIN_PRODUCTS] = None,
    min_brands: Annotated[int | None, _MIN_BRANDS] = None,
    min_component: Annotated[
        int, Option(help="Drop the products of smaller connected components.")
    ] = 1,
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    column: Columns = None,
    note: Annotated[str, Option(help="A caption for the page and every figure.")] = "",
    db: Db = None,
) -> None:
    """Cut each category in two, and score every method on the lost links."""
    table = shelfbridge.experiment(
        source,
        out=out,
        methods=method or (),
        seed=seed,
        seeds=seeds,
        parameters=named_values(parameters),
        min_products=min_products,
        min_brands=min_brands,
        min_component=min_component,
        encoder=encoder,
        ranker=ranker,
        note=note,
        jobs=jobs,
        scheduler=scheduler,
        columns=named_values(column),
        db=db,
    )
    show(table[["method", *METRIC_LABELS]].rename(columns=METRIC_LABELS))
    if note:
        print(note)
    if out:
        print(f"Wrote the tables and figures to {out}")


@app.command()
def train(
    sources: Annotated[list[str], Argument(help="Stored shops or catalogue files with links.")],
    out: Annotated[Path, Option(help="The .npz file to write, for --ranker.")],
    min_products: Annotated[int, _MIN_PRODUCTS] = GraphRules.min_products,
    encoder: Encoder = None,
    seed: Seed = 0,
    db: Db = None,
) -> None:
    """Train a ranker for bridge to start from."""
    show(
        shelfbridge.train(
            *sources, out=out, min_products=min_products, encoder=encoder, seed=seed, db=db
        )
    )
    print(f"Wrote the ranker to {out}")
