"""A ranker for `bridge` to start from, trained on shops that show links."""

from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.io.writing import write_bytes
from dataset.location import Location
from recsys.core.corpus import Corpus
from recsys.methods.bridge import pretrain
from shelfbridge.api.building import graphs_of
from shelfbridge.api.models import open_encoder
from shelfbridge.api.sources import PathLike, Source
from shelfbridge.parallel import workers
from shelfbridge.progress import tracked, working


@working("Training")
def train(
    *sources: Source,
    out: PathLike,
    min_products: int = GraphRules.min_products,
    encoder: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Pretrain a ranker for `bridge` on shops that show links.

    Args:
        *sources: Stored shops' names, catalogue files or DataFrames.
        out: The `.npz` file to write, for `link(ranker=...)`.
        min_products: Leave out smaller categories.
        encoder, seed, jobs, db: As for `link`.

    Returns:
        A row for each shop, with the `categories`, `pairs` and `links` that it gave.

    Example:
        >>> shelfbridge.train("shop-a", "shop-b.jsonl", out="mine.npz")
    """
    path = Path(out).expanduser()
    if path.suffix != ".npz":
        raise InputError(f"{path}: a ranker's name must end in .npz")
    if not sources or seed < 0:
        raise InputError("training needs at least one source, and a seed of 0 or more")
    model = open_encoder(encoder, jobs)
    with workers(jobs):
        shops = [
            graphs_of(source, GraphRules(min_products, min_brands=0), db) for source in sources
        ]
        categories = [
            [Corpus.of([graph], model) for graph in tracked(shop.graphs, "Reading categories")]
            for shop in shops
        ]
        names = [shop.shop for shop in shops]
        ranker, pairs = pretrain(list(zip(names, categories, strict=True)), seed)
    write_bytes(ranker.to_bytes(), path)
    return pd.DataFrame(
        {
            "shop": shop.shop,
            "categories": len(shop.graphs),
            "pairs": len(own.linked),
            "links": own.linked.sum(),
        }
        for shop, own in zip(shops, pairs, strict=True)
    )
