"""How many of the types that we lack come first in `mix` and in `gaps`.

    python -m benchmarks.openings CATALOGUE... [--seeds 0 1 2] [--encoder none]

The shops are those of `benchmarks.classification`. A type of `mix` stands for what most of the
rival's products in it really are, and `mix` has two rows more than there are types to find.
"""

import argparse
from pathlib import Path

import pandas as pd

import shelfbridge
from benchmarks.classification import Split, split
from benchmarks.gaps import TOP
from recsys.assortment.mix import mix_table
from recsys.assortment.rivals import merged_gaps
from shelfbridge.api.shops import Shops
from shelfbridge.parallel import workers

SPARE_ROWS = 2


def found(shops: Split, encoder: str | None) -> dict[str, float]:
    frames = [shop.to_frame() for shop in shops.shops]
    with workers():
        (comparison,) = Shops(frames, encoder=encoder).linked_comparisons(None)
    our_truth, truth = shops.truths
    lacking = truth[~truth.isin(our_truth)].drop_duplicates()
    meaning = truth.groupby(comparison.theirs.types).agg(lambda group: group.mode()[0])
    first_types = mix_table([comparison])["type"][: len(lacking) + SPARE_ROWS]
    first_gaps = comparison.theirs.shop.rows_of(merged_gaps([comparison])["id"][:TOP])
    return {
        "in mix": lacking.isin(first_types.map(meaning)).mean(),
        "in gaps": lacking.isin(truth[first_gaps]).mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogues", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--encoder")
    options = parser.parse_args()
    catalogues = {path.name: shelfbridge.export(path) for path in options.catalogues}
    table = pd.DataFrame(
        {"shelves": shelves, "catalogue": name}
        | found(split(products, seed, shelves == "coded"), options.encoder)
        for name, products in catalogues.items()
        for shelves in ("coded", "none")
        for seed in options.seeds
    )
    for groups in (["shelves", "catalogue"], ["shelves"]):
        print(table.groupby(groups).mean(numeric_only=True).round(3))


if __name__ == "__main__":
    main()
