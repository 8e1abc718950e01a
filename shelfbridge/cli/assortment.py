from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import shelfbridge
from shelfbridge.cli.linking import Categories, Encoder, Feedback, Ranker
from shelfbridge.cli.options import Columns, Db, Jobs, OutFile, Source, named_values
from shelfbridge.cli.terminal import show

app = Typer()

Rivals = Annotated[list[str], Argument(help="One or more rivals: stored shops or catalogue files.")]
Currency = Annotated[str, Option(help="The currency of prices that name none, such as USD.")]
Page = Annotated[Path, Option(help="The .html file to write.")]


@app.command()
def demo(out: Page = Path("demo-report.html")) -> None:
    """Crawl two made-up local shops and write their report."""
    show(shelfbridge.run_demo(out=out))
    print(f"Open {out} in a browser.")


@app.command()
def gaps(
    ours: Source,
    theirs: Rivals,
    view: Annotated[
        str, Option(help="products, brands, clusters, only-ours, overlap or prices.")
    ] = "products",
    top: Annotated[int | None, Option(help="Only the first rows.")] = None,
    category: Categories = None,
    feedback: Feedback = None,
    currency: Currency = "",
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    column: Columns = None,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Rank the rivals' products that we should consider stocking."""
    table = shelfbridge.gaps(
        ours,
        *theirs,
        view=view,
        top=top,
        categories=category or (),
        feedback=feedback,
        currency=currency,
        encoder=encoder,
        ranker=ranker,
        jobs=jobs,
        columns=named_values(column),
        out=out,
        db=db,
    )
    if "reason" in table:
        table = table[["id", "score", "title", "reason", *(["rival"] if theirs[1:] else [])]]
    show(table, out)


@app.command()
def report(
    ours: Source,
    theirs: Rivals,
    out: Page,
    category: Categories = None,
    feedback: Feedback = None,
    currency: Currency = "",
    note: Annotated[str, Option(help="A line for the top of the page.")] = "",
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    column: Columns = None,
    db: Db = None,
) -> None:
    """Write gaps, overlap, prices, changes and links as one page to look at."""
    summary = shelfbridge.report(
        ours,
        *theirs,
        out=out,
        categories=category or (),
        feedback=feedback,
        currency=currency,
        note=note,
        encoder=encoder,
        ranker=ranker,
        jobs=jobs,
        columns=named_values(column),
        db=db,
    )
    show(summary)
    print(f"Open {out} in a browser.")
