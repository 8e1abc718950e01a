"""How well `classify` reads gender and colour from text, against Myntra's own columns.

    python -m benchmarks.attributes MYNTRA.csv [--encoding latin-1]

The file's `Gender` and `PrimaryColor` columns are hidden, and are the truth. Colours are compared
by family.
"""

import argparse
from pathlib import Path

import pandas as pd

from recsys.assortment.types.attributes import attributes, colour_families
from shelfbridge.api.sources import load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--encoding", default="utf-8")
    options = parser.parse_args()
    rows = pd.read_csv(options.catalogue, dtype=str, encoding=options.encoding).fillna("")
    shop = load(rows.drop(columns=["Gender", "PrimaryColor"]), None)
    labels = rows.set_index("ProductID").loc[shop.ids].reset_index()
    truths = {
        "gender": labels["Gender"].replace("Unisex Kids", "Kids"),
        "colour_family": colour_families(labels["PrimaryColor"]),
    }
    found = attributes(shop)
    print(f"{len(shop):,} products")
    for name, truth in truths.items():
        unknown = found[name] == ""
        right = (found[name] == truth) & ~unknown
        print(f"{name}: {right.mean():.1%} right, {unknown.mean():.1%} unknown")


if __name__ == "__main__":
    main()
