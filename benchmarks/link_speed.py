"""Time `shelfbridge link` as a command, with its peak memory.

    python -m benchmarks.link_speed [CATALOGUE]

Of a real CATALOGUE, 3,500 products are cut by brand and linked with their embeddings cached.
The other shops are made up, and use no encoder.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import generated_shop
from dataset.catalogue import Catalogue
from dataset.files.catalogues import read_catalogue
from dataset.files.writing import write_table
from recsys.partition import partition_by_brand


def timed_link(left: Catalogue, right: Catalogue, *options: str) -> str:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.parquet") for name in ("left", "right", "links")]
        write_table(left.to_frame(), paths[0])
        write_table(right.to_frame(), paths[1])
        command = [sys.executable, "-m", "shelfbridge", "link", *paths[:2], "--out", paths[2]]
        start = time.perf_counter()
        child = subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
    seconds, gigabytes = time.perf_counter() - start, usage.ru_maxrss / 2**20
    return f"{len(left):>6,} × {len(right):>6,}  {seconds:6.1f} s  {gigabytes:.2f} GB"


def main(real: list[str]) -> None:
    rng = np.random.default_rng(0)
    for path in real:
        shop = read_catalogue(Path(path))
        cut = partition_by_brand(shop.subset(rng.permutation(len(shop)) < 3500), rng)
        timed_link(cut.left, cut.right)
        print("real    ", timed_link(cut.left, cut.right), flush=True)
    for ours, theirs in ((2000, 2000), (20, 20_000), (20_000, 20_000)):
        shop = generated_shop(ours + theirs, seed=0)
        is_ours = rng.permutation(len(shop)) < ours
        shops = shop.subset(is_ours), shop.subset(~is_ours)
        print("made up ", timed_link(*shops, "--encoder", "none"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
