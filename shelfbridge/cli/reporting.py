"""The commands that write the report."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

import shelfbridge
from shelfbridge.cli.classifying import Types
from shelfbridge.cli.comparing import Categories, Currency, Feedback, Rivals
from shelfbridge.cli.options import (
    Columns,
    Db,
    Encoder,
    Encodings,
    Jobs,
    Ranker,
    Rates,
    Source,
    options,
)
from shelfbridge.cli.terminal import show

app = Typer()

Page = Annotated[Path, Option(help="The .html file to write.")]


@app.command()
def demo(out: Page = Path("demo-report.html")) -> None:
    """Write the report of a made-up shop and its two rivals."""
    show(shelfbridge.run_demo(out=out))
    print(f"Open {out} in a browser.")


@app.command()
def report(
    context: Context,
    ours: Source,
    theirs: Rivals,
    out: Page,
    since: Annotated[
        str | None,
        Option(
            metavar="DATE",
            help="Open on the changes after this day, or of an age such as 4w.",
            show_default="the rivals' last week",
        ),
    ] = None,
    categories: Categories = None,
    types: Types = None,
    feedback: Feedback = None,
    currency: Currency = "",
    rates: Rates = None,
    note: Annotated[str, Option(help="A line for the top of the page.")] = "",
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    db: Db = None,
) -> None:
    """Write openings, gaps, prices and changes as one page to look at."""
    show(shelfbridge.report(ours, *theirs, **options(context)))
    print(f"Open {out} in a browser.")
