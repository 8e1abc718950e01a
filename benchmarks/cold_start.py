"""Fit the parameters with which `bridge` scores two shops that show no links.

    python -m benchmarks.cold_start CATALOGUE RANKER [CATALOGUE RANKER ...]

No RANKER may have seen its CATALOGUE; `benchmarks.rankers` trains such rankers. The weights are
a logistic regression's, with an intercept for each category.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.link_accuracy import category_partitions
from dataset.io.catalogues import read_catalogue
from recsys.core.corpus import Corpus
from recsys.evaluation.partition import Partition
from recsys.methods.bridge import Bridge, Ranker
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.views import Views
from shelfbridge.api.models import open_encoder

SEED = 3
"""The accuracy tables use seeds 0 to 2."""


def candidates(partition: Partition, ranker: Ranker) -> pd.DataFrame:
    views = Views(Corpus.of([partition.left, partition.right], open_encoder(None)))
    members = np.split(np.arange(len(partition.whole)), [len(partition.left)])
    sides = (Side(views, rows, shows_links=False) for rows in members)
    found = find_candidates(*sides, per_product=Bridge().candidates)
    return pd.DataFrame(
        {
            "ranker_weight": ranker.log_odds(found).linked,
            "heuristic_weight": found.features["heuristic"][0],
            "category": partition.whole.name,
            "linked": partition.lost[found.rows, found.columns] > 0,
        }
    )


def main(paths: list[Path]) -> None:
    tables, degrees = [], []
    for catalogue, ranker in zip(paths[::2], paths[1::2], strict=True):
        for partition in category_partitions(read_catalogue(catalogue), SEED):
            tables.append(candidates(partition, Ranker.from_bytes(ranker.read_bytes())))
            pairs = len(partition.left) * len(partition.right)
            degrees.append(partition.lost.nnz * len(partition.whole) / pairs)
    table = pd.concat(tables)
    inputs = pd.get_dummies(table.drop(columns="linked"), dtype=float)
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    weights = pd.Series(regression.fit(inputs, table["linked"]).coef_[0], inputs.columns)[:2]
    print(pd.Series({"prior_degree": np.mean(degrees), **weights}).round(2).to_string())


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
