"""How well `classify` places a rival's products, and tells the types that we do not sell.

    python -m benchmarks.classification CATALOGUE... [--seeds 0 1 2] [--encoder none]
        [--set NAME=VALUE]

Each catalogue's first category must be the true type. A seed deals its products to two shops and
takes a fifth of the types out of ours. The rival has either no categories, or two for each type
under codes that say nothing, with a quarter of its products listed only in promotions.

`placed` is the share of the rival's products of our types that get the right one. `missing F1` is
for telling the products of the types that we lack, and `named` is the share of those types that are
among the largest new ones. `--fit` fits the novelty weights instead, on two catalogues or more.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.assortment.types import TypeConfig, classify
from recsys.assortment.types.alignment import Sample
from recsys.assortment.types.classifier import describe
from recsys.assortment.types.novelty import SIGNS, Evidence
from recsys.core.corpus import Encoder
from shelfbridge.api.models import open_encoder
from shelfbridge.api.sources import load
from shelfbridge.cli.options import named_values

REMOVED_SHARE = 0.2
PROMOTED_SHARE = 0.25
COLUMNS = ["id", "title", "description", "brand", "categories"]
SCENARIOS = [
    (0.5, 0.2, "id", False),
    (0.5, 0.3, "id", True),
    (0.5, 0.0, "id", False),
    (0.2, 0.2, "id", False),
    (0.5, 0.2, "brand", False),
    (0.3, 0.5, "brand", True),
]
"""Our share of the products, the share of types that we lack, what is dealt whole, and whether
the rival also sells products from the other catalogues."""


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
        named = _commonest(truth, theirs)[largest]
        return {
            "placed": (guess == truth)[~lacking].mean(),
            "missing F1": 2 * (lacking & flagged).sum() / (lacking.sum() + flagged.sum()),
            "named": truth[lacking].drop_duplicates().isin(named).mean(),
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
    return Split(
        [
            load(frame.loc[side, COLUMNS], None, name)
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


def examples(
    products: pd.DataFrame, strangers: pd.DataFrame, seeds: list[int], encoder: Encoder | None
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """The signs of novelty of products and of shelves, in each of `SCENARIOS`."""
    both = pd.concat([products.assign(stranger=False), strangers.assign(stranger=True)])
    both = both.assign(id=[f"{number:07}" for number in range(len(both))]).reset_index(drop=True)
    described, terms = describe([load(both[COLUMNS], None)], TypeConfig())
    whole = Sample.of(described, terms, both.index.to_numpy(), encoder, TypeConfig())
    truth = both["categories"].map(lambda paths: paths[0])
    for seed, (our_share, removed_share, by, with_strangers) in product(seeds, SCENARIOS):
        rng = np.random.default_rng(seed)
        types = rng.permutation(truth[~both["stranger"]].unique())
        lots = pd.factorize(both[by])[0]
        dealt = (rng.random(len(both)) < our_share)[lots] & ~both["stranger"]
        ours = dealt & ~truth.isin(types[: int(removed_share * len(types))])
        rows = np.flatnonzero(ours | ~dealt & (with_strangers | ~both["stranger"]))
        true, known = (s[rows].reset_index(drop=True) for s in (truth, truth.where(ours, "")))
        heads = whole.products["head"][rows].reset_index(drop=True)
        evidence = Evidence(whole.kernel[np.ix_(rows, rows)], known, heads, TypeConfig())
        shelves = (true + rng.choice([" a", " b", " c"], len(true)))[known == ""]
        is_new = ~true.isin(known)
        yield (
            evidence.of_products().assign(is_new=is_new),
            evidence.of_groups(shelves).assign(is_new=is_new.groupby(shelves).first()),
        )


def fit(options: argparse.Namespace) -> None:
    """Print the logistic regressions of `TypeConfig`. Every pair of shops weighs the same."""
    catalogues = [shelfbridge.export(path) for path in options.catalogues]
    runs = []
    for products in catalogues:
        others = pd.concat(other for other in catalogues if other is not products)
        strangers = others.sample(min(len(products) // 3, len(others)), random_state=0)
        runs += examples(products, strangers, options.seeds, open_encoder(options.encoder))
    for name, tables in zip(("product", "shelf"), zip(*runs, strict=True), strict=True):
        rows = pd.concat(table.assign(weight=100 / len(table)) for table in tables)
        model = LogisticRegression().fit(rows[list(SIGNS)], rows["is_new"], rows["weight"])
        print(f"{name}_novelty", np.round([*model.intercept_, *model.coef_[0]], 2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogues", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--by-brand", action="store_true", help="The shops share no brand.")
    parser.add_argument("--encoder")
    parser.add_argument("--set", action="append", help="A field of TypeConfig.")
    parser.add_argument("--fit", action="store_true", help="Fit the weights, in place of scoring.")
    options = parser.parse_args()
    if options.fit:
        fit(options)
        return
    table = pd.DataFrame(scores(options))
    for groups in (["shelves", "catalogue"], ["shelves"]):
        print(table.groupby(groups).mean(numeric_only=True).round(3))


if __name__ == "__main__":
    main()
