from typing import Annotated

from typer import Option, Typer

import shelfbridge
from shelfbridge.cli.options import Db, OutFile, Parameters, Seed, Source, named_values
from shelfbridge.cli.terminal import show
from shelfbridge.defaults import DEFAULT_METHOD

app = Typer()


@app.command()
def link(
    left: Source,
    right: Source,
    method: Annotated[
        str, Option(help="neighborhood, content, latent, random-map, popularity or random.")
    ] = DEFAULT_METHOD,
    top: Annotated[
        int | None, Option(help="This many right products for every left product.")
    ] = None,
    seed: Seed = 0,
    parameters: Parameters = None,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Find which products of one shop go with which of another."""
    links = shelfbridge.link(
        left,
        right,
        method=method,
        top=top,
        seed=seed,
        parameters=named_values(parameters),
        out=out,
        db=db,
    )
    show(links, out)
