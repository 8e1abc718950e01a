"""The time and memory of `mix`, on two made-up shops that share a third of their products.

    python -m benchmarks.mix_speed [SIZE...] [--encoder NAME]

With an encoder, the run that is measured is the second, whose embeddings are cached.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import shelfbridge
from benchmarks.generated import generated_shop
from benchmarks.measuring import of_command

TYPES = 100


def write_shops(size: int, folder: Path) -> None:
    """Titles end in their type. We lack a tenth of the types, and a third of theirs are on sale."""
    rng = np.random.default_rng(0)
    products = (
        generated_shop(2 * size, seed=0).to_frame().drop(columns=["related", "related_kinds"])
    )
    kind = products["id"].astype(int) * TYPES // len(products)
    nouns = products["title"].str.split().str[0].drop_duplicates()[:TYPES].to_numpy() + "t"
    products = products.assign(
        title=products["title"] + " " + nouns[kind], categories=nouns[kind] + "s", currency="USD"
    ).sample(frac=1, random_state=rng)
    theirs = products[:size]
    ours = products[2 * size // 3 :].loc[kind % 10 > 0][:size]
    theirs["categories"] = theirs["categories"].mask(rng.random(size) < 1 / 3, "Sale")
    for name, shop in {"ours": ours, "theirs": theirs}.items():
        shelfbridge.export(shop, out=folder / f"{name}.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[20_000, 100_000])
    parser.add_argument("--encoder", default="none")
    options = parser.parse_args()
    command = ["mix", "ours.csv", "theirs.csv", "--encoder", options.encoder, "--out", "mix.csv"]
    for size in options.sizes:
        with TemporaryDirectory() as folder:
            write_shops(size, Path(folder))
            if options.encoder != "none":
                of_command(*command, folder=folder)
            print(f"{size:>8,} a side {of_command(*command, folder=folder)}", flush=True)


if __name__ == "__main__":
    main()
