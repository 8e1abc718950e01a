"""Train the matcher that ships with Shelfbridge.

    python -m benchmarks.matcher_training FOLDER... [--out recsys/matching/model.npz]

Each FOLDER holds two catalogues, `left.csv` and `right.csv`, and their true pairs in `same.csv`,
as `left_id` and `right_id`. Made-up shops are added, from three products to three hundred.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from benchmarks.made_up_shops import made_up_shops
from dataset.catalogue import Catalogue
from dataset.io.catalogues import catalogue_from_frame
from recsys.matching.training import Example, TrainingParameters
from shelfbridge.api.sources import load

SEEDS = (3, 4, 5, 6)
"""Of the samples to train on. Those below 3 are kept for measuring."""
MADE_UP_SIZES = [300] * 40 + [30] * 30 + [8] * 50 + [3] * 50
MADE_UP_WEIGHT = 0.5


@dataclass(frozen=True)
class LabelledShops:
    name: str
    left: Catalogue
    right: Catalogue
    same: pd.DataFrame

    @classmethod
    def read(cls, folder: Path) -> Self:
        left, right = (load(folder / name, None) for name in ("left.csv", "right.csv"))
        return cls(folder.name, left, right, pd.read_csv(folder / "same.csv", dtype=str))

    @classmethod
    def made_up(cls, size: int, seed: int) -> Self:
        left, right, same = made_up_shops(size, seed)
        return cls(
            "", catalogue_from_frame("left", left), catalogue_from_frame("right", right), same
        )

    def partly_overlapping(self, seed: int) -> Self:
        """A third of the pairs lose their left product, and another third their right one."""
        third = np.random.default_rng(seed).integers(3, size=len(self.same))
        left = self.left.subset(~self.left.ids.isin(self.same["left_id"][third == 1]).to_numpy())
        right = self.right.subset(
            ~self.right.ids.isin(self.same["right_id"][third == 2]).to_numpy()
        )
        return type(self)(self.name, left, right, self.same[third == 0])

    def example(self, weight: float) -> Example:
        return Example.of(self.left, self.right, self.same, weight, self.name)


def real_examples(shops: Sequence[LabelledShops]) -> list[Example]:
    """Weighted so that a large pair of shops counts little more than a small one."""
    samples = [whole.partly_overlapping(seed) for whole in shops for seed in SEEDS]
    return [sample.example((300 / len(sample.same)) ** 0.7) for sample in samples]


def made_up_examples() -> list[Example]:
    return [
        LabelledShops.made_up(size, seed).example(MADE_UP_WEIGHT)
        for seed, size in enumerate(MADE_UP_SIZES)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, default=Path("recsys/matching/model.npz"))
    options = parser.parse_args()
    examples = real_examples([LabelledShops.read(folder) for folder in options.folders])
    options.out.write_bytes(TrainingParameters().train(examples + made_up_examples()).to_bytes())


if __name__ == "__main__":
    main()
