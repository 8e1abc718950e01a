from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import shelfbridge
from shelfbridge.cli.options import (
    Columns,
    Db,
    Jobs,
    OutFile,
    Parameters,
    Scheduler,
    Seed,
    Source,
    named_values,
)
from shelfbridge.cli.purchases import Dates
from shelfbridge.cli.terminal import show
from shelfbridge.defaults import DEFAULT_ENCODER, DEFAULT_METHOD

app = Typer()

Encoder = Annotated[
    str | None,
    Option(
        help="bridge's sentence encoder: a name on Hugging Face, a folder, or none.",
        show_default=DEFAULT_ENCODER,
    ),
]
Ranker = Annotated[Path | None, Option(help="A file from `train`, in place of bridge's own.")]
Feedback = Annotated[
    str | None,
    Option(metavar="FILE", help="Accepted and rejected links, as the report saves them."),
]
Categories = Annotated[
    list[str] | None, Option(help="Only this category, in each shop that has it; repeatable.")
]


@app.command()
def link(
    left: Source,
    right: Source,
    method: Annotated[
        str, Option(help="bridge, neighborhood, content, latent, random-map, popularity or random.")
    ] = DEFAULT_METHOD,
    top: Annotated[
        int | None, Option(help="This many right products for every left product.")
    ] = None,
    min_score: Annotated[float | None, Option(help="Leave out links that score less.")] = None,
    category: Categories = None,
    feedback: Feedback = None,
    orders: Annotated[
        str | None, Option(help="The left shop's order file, whose purchases become its links.")
    ] = None,
    dates: Dates = None,
    encoder: Encoder = None,
    ranker: Ranker = None,
    seed: Seed = 0,
    parameters: Parameters = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    column: Columns = None,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Find which products of one shop go with which of another."""
    links = shelfbridge.link(
        left,
        right,
        method=method,
        top=top,
        min_score=min_score,
        categories=category or (),
        feedback=feedback,
        orders=orders,
        dates=dates,
        encoder=encoder,
        ranker=ranker,
        seed=seed,
        parameters=named_values(parameters),
        jobs=jobs,
        scheduler=scheduler,
        columns=named_values(column),
        out=out,
        db=db,
    )
    show(links, out)
