"""`link` and `report` as commands: from cold, beside an older version, and at a hundred thousand.

    python -m benchmarks.link_speed [CATALOGUE...] [--older CHECKOUT] [--sizes N...] [--large]

Each real CATALOGUE is partitioned by brand and linked with nothing cached, beside merely embedding
its texts with the full-precision model on 256 tokens. No download is timed.

With `--older`, both versions take turns on made-up shops, with embeddings cached. CHECKOUT is a
PYTHONPATH, so it may add a folder of the packages that only the older version needs.
"""

import argparse
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from huggingface_hub import hf_hub_download

import shelfbridge
from benchmarks.commands import overlapping_shops
from benchmarks.generated import generated_shop
from benchmarks.measuring import HERE, Usage, of_command, of_python
from dataset.catalogue import Catalogue
from dataset.io.catalogues import read_catalogue
from dataset.io.writing import write_table
from recsys.evaluation.partition import partition_by_brand
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.encoding.model import NETWORK, TOKENIZER, model_files

_EMBED = """
import pandas as pd
from shelfbridge.encoding.encoder import CachedEncoder
shops = pd.concat(pd.read_parquet(f"{side}.parquet") for side in ("left", "right"))
CachedEncoder("full-precision")(list((shops.title + " " + shops.description).str.strip()))
"""

# The model would take an hour over made-up words, and a timed run only reads its vectors.
_FILL_CACHE = """
import zlib, numpy as np, shelfbridge
from shelfbridge.encoding.model import SentenceModel
words = np.random.default_rng(0).standard_normal((2**15, 384), np.float32)
def embed(model, texts):
    rows = ([zlib.crc32(word.encode()) % len(words) for word in text.split()] for text in texts)
    sums = np.array([words[of_text].sum(axis=0) + 1e-6 for of_text in rows])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
SentenceModel.embed = embed
shelfbridge.report("ours.csv", "theirs.csv", out="out.html")
"""
_OUTPUTS = {"link": "out.csv", "report": "out.html"}


def save_halves(shop: Catalogue, folder: Path) -> str:
    cut = partition_by_brand(shop, np.random.default_rng(0))
    write_table(cut.left.to_frame(), folder / "left.parquet")
    write_table(cut.right.to_frame(), folder / "right.parquet")
    return f"{shop.name}, {len(cut.left):,} × {len(cut.right):,}"


def link(folder: Path, *options: str) -> Usage:
    files = "left.parquet", "right.parquet", "--out", "links.parquet"
    return of_command("link", *files, *options, folder=folder)


def compare_with_embedding(shop: Catalogue, folder: Path) -> None:
    print(save_halves(shop, folder))
    (model := folder / "full-precision").mkdir()
    for file in (NETWORK, TOKENIZER):
        (model / Path(file).name).symlink_to(hf_hub_download(DEFAULT_ENCODER, file))
    model_files(DEFAULT_ENCODER)
    os.environ["SHELFBRIDGE_CACHE"] = str(folder / "peer")
    embedding = of_python("-c", _EMBED, folder=folder)
    print(f"  merely embedding   {embedding}")
    os.environ["SHELFBRIDGE_CACHE"] = str(folder)
    cold = link(folder)
    print(f"  from cold          {cold}, {embedding.seconds / cold.seconds:.2f} times as fast")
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


def compare_versions(older: str, size: int, folder: Path) -> None:
    print(f"made up, {size:,} a side")
    for name, shop in overlapping_shops(size).items():
        shelfbridge.export(shop, out=folder / f"{name}.csv")
    os.environ["SHELFBRIDGE_CACHE"] = str(folder)
    for code in (older, HERE):
        of_python("-c", _FILL_CACHE, folder=folder, code=code)
    before, runs = cached_embeddings(folder), 5 if size <= 1000 else 1
    for command, out in _OUTPUTS.items():
        words = command, "ours.csv", "theirs.csv", "--out", out
        turns = [
            [of_command(*words, folder=folder, code=code) for code in (older, HERE)]
            for _ in range(runs)
        ]
        old, new = (sorted(usages)[runs // 2] for usages in zip(*turns, strict=True))
        for name, usage in (("older", old), ("this", new)):
            cores, share = usage.cpu_seconds / usage.seconds, usage.seconds / old.seconds
            print(f"  {command:6} {name:5} {usage}, {cores:.2f} cores, {share:.2f} of the time")
    if cached_embeddings(folder) != before:
        raise SystemExit("a timed run had to embed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogues", type=Path, nargs="*")
    parser.add_argument("--older", metavar="CHECKOUT", help="An absolute path")
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 20_000], help="A side")
    parser.add_argument("--large", action="store_true", help="Link made-up shops with no encoder")
    options = parser.parse_args()
    os.environ["SHELFBRIDGE_ENCODER"] = DEFAULT_ENCODER
    for path in options.catalogues:
        with TemporaryDirectory() as folder:
            compare_with_embedding(read_catalogue(path), Path(folder))
    for size in options.sizes if options.older else ():
        with TemporaryDirectory() as folder:
            compare_versions(options.older, size, Path(folder))
    for size in (20_000, 200_000) if options.large else ():
        with TemporaryDirectory() as folder:
            name = save_halves(generated_shop(size, seed=7), Path(folder))
            print(f"{name:28}{link(Path(folder), '--encoder', 'none')}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    main()
