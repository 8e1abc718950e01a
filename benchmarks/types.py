"""How well `classify` places a rival's products, and tells the types that we do not sell.

    python -m benchmarks.types CATALOGUE... [--seeds 0 1 2] [--encoder none] [--set NAME=VALUE]

Each catalogue's first category must be the true type. A seed deals its products to two shops and
takes a fifth of the types out of ours. The rival has either no categories, or two for each type
under codes that say nothing, with a quarter of its products listed only in promotions.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.assortment.types import TypeConfig, classify
from recsys.core.corpus import Encoder
from shelfbridge.api.models import open_encoder
from shelfbridge.api.sources import load
from shelfbridge.cli.options import named_values

REMOVED_SHARE = 0.2
PROMOTED_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    shops: list[Catalogue]
    truths: list[pd.Series]

    def score(self, encoder: Encoder | None, config: TypeConfig) -> dict[str, float]:
        """Names are free: a type stands for what most of our products of that type really are."""
        ours, theirs = (table["type"] for table in classify(self.shops, encoder, None, config))
        our_truth, truth = self.truths
        meaning = _commonest(our_truth, ours)[ours.value_counts().loc[lambda n: n > 1].index]
        guess = theirs.map(meaning)
        lacking, flagged = ~truth.isin(our_truth), guess.isna()
        largest = theirs[flagged].value_counts().index[: truth[lacking].nunique() + 2]
        return {
            "placed": (guess == truth)[~lacking].mean(),
            "missing F1": 2 * (lacking & flagged).sum() / (lacking.sum() + flagged.sum()),
            "named": truth[lacking]
            .drop_duplicates()
            .isin(_commonest(truth, theirs)[largest])
            .mean(),
        }


def _commonest(values: pd.Series, groups: pd.Series) -> pd.Series:
    return values.groupby(groups).agg(lambda group: group.mode()[0])


def split(products: pd.DataFrame, seed: int, coded: bool, by_brand: bool = False) -> Split:
    rng = np.random.default_rng(seed)
    products = products.sample(frac=1, random_state=rng)
    products["id"] = [f"{number:07}" for number in range(len(products))]
    truth = products["categories"].map(lambda paths: paths[0])
    codes, types = pd.factorize(truth)
    removed = rng.permutation(types)[: max(2, int(REMOVED_SHARE * len(types)))]
    dealt = pd.factorize(products["brand" if by_brand else "id"])[0] % 2 == 0
    shelves = np.where(
        rng.random(len(products)) < PROMOTED_SHARE,
        rng.choice(["Sale", "New in"], len(products)),
        [f"Aisle {2 * code + rng.integers(2)}" for code in codes],
    )
    sides = {"ours": dealt & ~truth.isin(removed), "theirs": ~dealt}
    frames = products, products.assign(categories=shelves if coded else "")
    columns = ["id", "title", "description", "brand", "categories"]
    return Split(
        [
            load(frame.loc[side, columns], None, name)
            for frame, (name, side) in zip(frames, sides.items(), strict=True)
        ],
        [truth[side].reset_index(drop=True) for side in sides.values()],
    )


def scores(options: argparse.Namespace) -> Iterator[dict[str, object]]:
    encoder, config = open_encoder(options.encoder), TypeConfig(**named_values(options.set))
    for path in options.catalogues:
        products = shelfbridge.export(path)
        for shelves in ("coded", "none"):
            for seed in options.seeds:
                shops = split(products, seed, shelves == "coded", options.by_brand)
                yield {"shelves": shelves, "catalogue": path.name} | shops.score(encoder, config)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogues", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--by-brand", action="store_true", help="The shops share no brand.")
    parser.add_argument("--encoder")
    parser.add_argument("--set", action="append", help="A field of TypeConfig.")
    table = pd.DataFrame(scores(parser.parse_args()))
    for groups in (["shelves", "catalogue"], ["shelves"]):
        print(table.groupby(groups).mean(numeric_only=True).round(3))


if __name__ == "__main__":
    main()
