"""The paper's seven methods on made-up shops: one category, and a study of the paper's size.

python -m benchmarks.methods
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import generated_shop
from benchmarks.measuring import of_command, seconds
from dataset.io.writing import write_table
from recsys.evaluation.experiment import METHODS, predict
from recsys.evaluation.partition import Partition, partition_by_brand
from tests.support import dense_equations as dense

NAMES = [name for name in METHODS if name not in ("smoothed", "bridge")]
LITERAL = {
    "content": dense.content_similarity,
    "neighborhood": dense.neighborhood_score,
    "latent": dense.latent_distances,
}


def one_category() -> None:
    """The tests transcribe three of the methods, and only for products that have a link."""
    cut = partition_by_brand(generated_shop(3600, seed=0), np.random.default_rng(0))
    linked = np.empty(len(cut.whole), bool)
    linked[~cut.on_right], linked[cut.on_right] = cut.left.degrees > 0, cut.right.degrees > 0
    cut = Partition(cut.whole.subset(linked), cut.on_right[linked])
    # A copy for each, or `latent` would find the concepts of `random-map` ready.
    ours = {name: seconds(predict, METHODS[name](), replace(cut)) for name in NAMES}
    theirs = {name: seconds(work, cut.left, cut.right) for name, work in LITERAL.items()}
    print(f"One category of {len(cut.whole):,} products")
    for name in NAMES:
        peer = name in theirs and f"dense {theirs[name]:5.1f} s {theirs[name] / ours[name]:4.0f}×"
        print(f"  {name:14}{ours[name]:5.2f} s   {peer or ''}")
    total, dense_total = sum(ours.values()), sum(theirs.values())
    print(f"  {'all':14}{total:5.2f} s   dense {dense_total:5.1f} s {dense_total / total:4.0f}×")


def whole_study() -> None:
    sizes = np.geomspace(300, 3500, 49).round().astype(int) + 32
    shop = generated_shop(66_000, seed=0, category_sizes=sizes)
    print(f"{len(sizes)} categories, {len(shop):,} products")
    with TemporaryDirectory() as folder:
        write_table(shop.to_frame(), Path(folder, "shop.parquet"))
        command = ["experiment", "shop.parquet", "--out", "results"]
        command += [f"--method={name}" for name in NAMES]
        for seeds in (1, 3):
            print(f"  --seeds {seeds} {of_command(*command, '--seeds', seeds, folder=folder)}")


if __name__ == "__main__":
    one_category()
    whole_study()
