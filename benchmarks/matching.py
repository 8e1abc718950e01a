"""How well the same product is recognised in two real shops, beside character tf-idf.

    python -m benchmarks.matching FOLDER [SEED...]

FOLDER holds two catalogues, `left.csv` and `right.csv`, and the true pairs in `same.csv`, as
`left_id` and `right_id`. Real shops overlap only in part, so each seed removes the left product of
a third of the pairs and the right product of another third. Counts are pooled over the seeds.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

import shelfbridge
from benchmarks.baselines import character_matches


@dataclass(frozen=True)
class LabelledShops:
    left: pd.DataFrame
    right: pd.DataFrame
    matches: pd.DataFrame

    @classmethod
    def read(cls, folder: Path) -> Self:
        left, right = (shelfbridge.export(folder / name) for name in ("left.csv", "right.csv"))
        return cls(left, right, pd.read_csv(folder / "same.csv", dtype=str))

    def partly_overlapping(self, seed: int) -> Self:
        shuffled = self.matches.sample(frac=1, random_state=np.random.default_rng(seed))
        left = self.left[~self.left["id"].isin(shuffled["left_id"][0::3])]
        right = self.right[~self.right["id"].isin(shuffled["right_id"][1::3])]
        remains = shuffled["left_id"].isin(left["id"]) & shuffled["right_id"].isin(right["id"])
        return type(self)(left, right, shuffled[remains])

    def count(self, best: pd.DataFrame) -> dict[str, int]:
        """`best` has each left product's first link, with its `relation`."""
        correct = best.merge(self.matches, on=["left_id", "right_id"])
        return {
            "matches": len(self.matches),
            "ranked_first": len(correct),
            "predicted": (best["relation"] == "same").sum(),
            "correct": (correct["relation"] == "same").sum(),
        }


def summary(counts: pd.DataFrame) -> str:
    total = counts.sum()
    return (
        f"ranks first {total.ranked_first / total.matches:.3f}  "
        f"precision {total.correct / total.predicted:.3f}  "
        f"recall {total.correct / total.matches:.3f}  "
        f"F1 {2 * total.correct / (total.predicted + total.matches):.3f}"
    )


def main(folder: Path, seeds: list[int]) -> None:
    whole = LabelledShops.read(folder)
    samples = [whole.partly_overlapping(seed) for seed in seeds]
    for name, method in {
        "link": lambda left, right: shelfbridge.link(left, right, top=1, jobs=1),
        "character tf-idf": character_matches,
    }.items():
        counts = pd.DataFrame(shops.count(method(shops.left, shops.right)) for shops in samples)
        print(f"{name:18}{summary(counts)}", flush=True)

    carried = pd.concat(
        shelfbridge.gaps(shops.left, shops.right, jobs=1)["id"].isin(shops.matches["right_id"])
        for shops in samples
    )
    print(f"gaps: we carry {carried.sum()} of {len(carried)} rows ({carried.mean():.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or [0, 1, 2])
