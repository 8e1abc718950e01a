"""A ranker for `bridge` to start from, trained on shops that show links."""

from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.io.writing import write_bytes
from dataset.location import Location
from recsys.methods.bridge.pretraining import examples_from, pretrain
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
    """Write a ranker, and return how much each source taught it."""
    path = Path(out).expanduser()
    if path.suffix != ".npz":
        raise InputError(f"{path}: a ranker's name must end in .npz")
    if not sources or seed < 0:
        raise InputError("training needs at least one source, and a seed of 0 or more")
    model = open_encoder(encoder, jobs)
    shops = [graphs_of(source, GraphRules(min_products, min_brands=0), db) for source in sources]
    with workers(jobs):
        examples = [examples_from(tracked(shop.graphs, "Lessons"), model, seed) for shop in shops]
    for shop, taught in zip(shops, examples, strict=True):
        if not taught.linked.any():
            raise InputError(f"no link of {shop.shop} joins two brands, so it teaches nothing")
    write_bytes(pretrain(examples, seed).to_bytes(), path)
    return pd.DataFrame(
        {
            "shop": shop.shop,
            "categories": len(shop.graphs),
            "pairs": len(taught.linked),
            "links": taught.linked.sum(),
        }
        for shop, taught in zip(shops, examples, strict=True)
    )
