"""How often `gaps` and `mix` claim what is not so, on two real shops whose matches are known.

    python -m benchmarks.false_gaps FOLDER [SEED...]

FOLDER and the samples are those of `benchmarks.matching`. The whole shops must sell the same
products, so that any opening between them is false.
"""

import sys
from pathlib import Path

import shelfbridge
from benchmarks.gaps import TOP
from benchmarks.matcher_training import LabelledShops


def main(folder: Path, seeds: list[int]) -> None:
    whole = LabelledShops.read(folder)
    for seed in seeds:
        shops = whole.partly_overlapping(seed)
        gaps = shelfbridge.gaps(shops.left.to_frame(), shops.right.to_frame())
        carried = gaps["id"].isin(shops.same["right_id"])
        print(
            f"seed {seed}: we carry {carried[:TOP].sum()} of the top {TOP} gaps, "
            f"and {carried.sum()} of all {len(carried)}",
            flush=True,
        )
    openings = shelfbridge.mix(whole.left.to_frame(), whole.right.to_frame())["score"] > 0
    print(f"whole shops: {openings.sum()} openings among {len(openings)} types")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or [0, 1, 2])
