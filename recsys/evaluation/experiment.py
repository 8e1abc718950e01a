"""The paper's experiment: cut each category in two, and see who finds the lost links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from dataset.catalogue import Catalogue
from recsys.core.graph import component_sizes
from recsys.core.recommender import Recommender
from recsys.evaluation.metrics import COUNTS, METRICS, count_hits, metrics_from
from recsys.evaluation.one_model import OneModel
from recsys.evaluation.partition import Partition, partition_by_brand
from recsys.methods import RECOMMENDERS

Method = Recommender | OneModel
METHODS: dict[str, type[Method]] = {**RECOMMENDERS, "one-model": OneModel}
CONFIDENCE = 0.95


class Trial(TypedDict):
    """What one cut of one category showed, as plain rows."""

    counts: list[dict[str, Any]]
    links: list[tuple[str, float, bool]]
    """The method, score and correctness of each link whose score is a probability."""


@dataclass(frozen=True)
class Outcome:
    counts: pd.DataFrame
    """The `COUNTS` of every category, seed and method."""
    links: pd.DataFrame
    """The `method`, `score` and `correct` of each link whose score is a probability."""

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Self:
        counts = pd.DataFrame(row for trial in trials for row in trial["counts"])
        rows = (link for trial in trials for link in trial["links"])
        return cls(counts, pd.DataFrame(rows, columns=["method", "score", "correct"]))


@dataclass(frozen=True)
class Experiment:
    methods: Mapping[str, Method]
    seeds: Sequence[int]
    min_component: int = 1
    """Products in smaller connected components leave the task, for every method alike."""

    def partition(self, graph: Catalogue, seed: int) -> Partition:
        kept = graph.subset(component_sizes(graph.adjacency) >= self.min_component)
        return partition_by_brand(kept, np.random.default_rng(seed))

    def trial(self, graph: Catalogue, seed: int) -> Trial:
        partition, trial = self.partition(graph, seed), Trial(counts=[], links=[])
        for name, method in self.methods.items():
            predicted = predict(method, partition, seed)
            hits = count_hits(predicted, partition)
            trial["counts"].append({"category": graph.name, "seed": seed, "method": name, **hits})
            if isinstance(method, Recommender) and method.gives_probabilities:
                right = predicted.multiply(partition.lost)
                for links, correct in ((right, True), (predicted - right, False)):
                    trial["links"] += [(name, score, correct) for score in links.data.tolist()]
        return trial


def predict(method: Method, partition: Partition, seed: int) -> sparse.csr_array:
    """The method's links as a matrix of their scores, left by right: the paper's P."""
    left, right = partition.left, partition.right
    if not len(left) or not len(right):
        return sparse.csr_array((len(left), len(right)))
    if isinstance(method, OneModel):
        links = method.choose(partition)
    else:
        links = method.model_copy(update={"seed": seed}).predict(left, right)
    cells = left.rows_of(links["left_id"]), right.rows_of(links["right_id"])
    return sparse.csr_array((links["score"].to_numpy(), cells), shape=(len(left), len(right)))


def summarise(counts: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Table 1: within a seed, counts are pooled and then divided; over seeds, the mean is taken.

    With several seeds each metric also gets a Student's t interval, as `_low` and `_high`.
    """
    pooled = counts.groupby([*by, "seed"], sort=False)[COUNTS].sum()
    over_seeds = metrics_from(pooled).groupby(level=by, sort=False)
    table = over_seeds.mean()
    if (seeds := counts["seed"].nunique()) > 1:
        margins = over_seeds.sem() * stdtrit(seeds - 1, (1 + CONFIDENCE) / 2)
        for metric in METRICS:
            table[f"{metric}_low"] = (table[metric] - margins[metric]).clip(lower=0)
            table[f"{metric}_high"] = (table[metric] + margins[metric]).clip(upper=1)
    return table.reset_index()
