"""`shelfbridge link` as a command, beside plain nearest embeddings and at a hundred thousand.

    python -m benchmarks.link_speed [CATALOGUE...]

Each real CATALOGUE, and samples of 3,500 and 10,000 from them all, is partitioned by brand and
linked with the encoder. The large shops are made up.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import shelfbridge
from benchmarks.generated import generated_shop
from benchmarks.measuring import Usage, of_command, of_python
from dataset.catalogue import Catalogue
from dataset.io.catalogues import catalogue_from_frame, read_catalogue
from dataset.io.writing import write_table
from recsys.evaluation.partition import partition_by_brand

_PEER = """
import numpy as np, pandas as pd
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.encoding.encoder import CachedEncoder
shops = [pd.read_parquet(f"{side}.parquet") for side in ("left", "right")]
encoder = CachedEncoder(DEFAULT_ENCODER)
ours, theirs = (encoder(list((s.title + " " + s.description).str.strip())) for s in shops)
np.argpartition(ours @ theirs.T, -2)
"""


def save_halves(shop: Catalogue, folder: Path) -> str:
    cut = partition_by_brand(shop, np.random.default_rng(0))
    write_table(cut.left.to_frame(), folder / "left.parquet")
    write_table(cut.right.to_frame(), folder / "right.parquet")
    return f"{shop.name}, {len(cut.left):,} × {len(cut.right):,}"


def link(folder: Path, *options: str) -> Usage:
    files = "left.parquet", "right.parquet", "--out", "links.parquet"
    return of_command("link", *files, *options, folder=folder)


def compare_with_nearest_embeddings(shop: Catalogue, folder: Path) -> None:
    print(save_halves(shop, folder))
    os.environ["SHELFBRIDGE_CACHE"] = str(folder / "peer")
    print(f"  nearest embeddings {of_python('-c', _PEER, folder=folder)}")
    os.environ["SHELFBRIDGE_CACHE"] = str(folder)
    print(f"  from cold          {link(folder)}")
    print(f"  cached             {link(folder)}")
    ours = pd.read_parquet(folder / "left.parquet")
    ours.loc[::50, "title"] += ", new formula"
    ours.to_parquet(folder / "left.parquet")
    before = cached_embeddings(folder)
    usage = link(folder)
    embedded = cached_embeddings(folder) - before
    print(f"  {len(ours[::50]):3} changed        {usage}, {embedded} embedded")


def cached_embeddings(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "embeddings.db")) as cache:
        return cache.execute("SELECT count(*) FROM embeddings").fetchone()[0]


def sample(paths: list[str], size: int) -> Catalogue:
    """Whole categories in random order, so that most links stay."""
    products = pd.concat(map(shelfbridge.export, paths), ignore_index=True)
    categories = products.groupby(products["categories"].map(tuple).map(str))
    order = np.random.default_rng(0).permutation(categories.ngroups)[categories.ngroup()]
    return catalogue_from_frame("mixed", products.iloc[np.argsort(order, kind="stable")[:size]])


def main(paths: list[str]) -> None:
    real = [read_catalogue(Path(path)) for path in paths]
    real += [sample(paths, size) for size in (3_500, 10_000) if size <= sum(map(len, real))]
    for shop in real:
        with TemporaryDirectory() as folder:
            compare_with_nearest_embeddings(shop, Path(folder))
    for size in (20_000, 200_000):
        with TemporaryDirectory() as folder:
            name = save_halves(generated_shop(size, seed=7), Path(folder))
            print(f"{name:28}{link(Path(folder), '--encoder', 'none')}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    main(sys.argv[1:])
