from pathlib import Path
from typing import Annotated

from typer import Option

import shelfbridge
from dataset.graph_rules import GraphRules
from shelfbridge.cli.options import Db, Source
from shelfbridge.cli.terminal import show


def build(
    source: Source,
    out: Annotated[Path, Option(help="The folder to write.")],
    min_products: Annotated[
        int, Option(help="Leave out smaller categories.")
    ] = GraphRules.min_products,
    min_brands: Annotated[
        int, Option(help="Leave out categories with fewer.")
    ] = GraphRules.min_brands,
    db: Db = None,
) -> None:
    """Write one recommendation graph per category."""
    categories = shelfbridge.build(
        source, out=out, min_products=min_products, min_brands=min_brands, db=db
    )
    show(categories, max_rows=len(categories))
    print(f"Graphs written to {out}: {(categories['left_out'] == '').sum()}")
