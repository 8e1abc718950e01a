"""The command that says what each product is."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

import shelfbridge
from shelfbridge.cli.options import Columns, Db, Encoder, Encodings, Jobs, OutFile, options
from shelfbridge.cli.terminal import show

app = Typer()

Types = Annotated[
    str | None,
    Option(metavar="FILE", help="Corrected types: columns `type`, and `id` or `category`."),
]


@app.command()
def classify(
    context: Context,
    sources: Annotated[
        list[str], Argument(help="Our shop, and then any rivals: stored shops or catalogue files.")
    ],
    types: Types = None,
    encoder: Encoder = None,
    jobs: Jobs = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Give each product a type, gender, colour family and size."""
    show(shelfbridge.classify(*sources, **options(context)), out)
