"""The paper's experiment: cut each category in two, and see who finds the lost links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.link_table import COLUMNS
from recsys.core.pairs import Pairs
from recsys.core.recommender import Recommender
from recsys.evaluation.metrics import TOP, are_lost, labelled_count
from recsys.evaluation.one_model import ONE_MODEL, OneModel
from recsys.evaluation.partition import Partition, seeded_partition
from recsys.methods import RECOMMENDERS

Method = Recommender | OneModel
METHODS: dict[str, type[Method]] = {**RECOMMENDERS, ONE_MODEL: OneModel}


class Trial(NamedTuple):
    """What one cut of one category showed. Each table starts with `category`, `seed`, `method`."""

    counts: pd.DataFrame
    links: pd.DataFrame
    """The chosen links: `left_id`, `right_id`, `score`, `correct` and `is_probability`."""
    rankings: pd.DataFrame
    """Each left product's `TOP` best: `left_id`, `right_id`, `score` and `correct`."""


@dataclass(frozen=True)
class Experiment:
    methods: Mapping[str, Method]
    seeds: Sequence[int]
    min_component: int = 1

    def partition(self, graph: Catalogue, seed: int) -> Partition:
        return seeded_partition(graph, seed, self.min_component)

    def trial(self, graph: Catalogue, seed: int) -> Trial:
        partition = self.partition(graph, seed)
        counts, links, rankings, are_probabilities = [], {}, {}, []
        for name, method in self.methods.items():
            links[name], rankings[name] = (
                partition.pairs(table, name) for table in predict(method, partition)
            )
            counts.append(labelled_count(name, links[name], rankings[name], partition))
            are_probabilities.append(
                isinstance(method, Recommender)
                and method.scores_are_probabilities(partition.left, partition.right)
            )
        chosen = _table(links, partition)
        chosen["is_probability"] = np.array(are_probabilities)[chosen["method"].cat.codes]
        return Trial(pd.DataFrame(counts), chosen, _table(rankings, partition))

    def counts(self, trials: Sequence[Trial]) -> pd.DataFrame:
        """By category and seed, with the methods in their own order."""
        counts = pd.concat([trial.counts for trial in trials], ignore_index=True)
        trial = counts.groupby(["category", "seed"], sort=False).ngroup()
        place = trial * len(self.methods) + counts["method"].map(list(self.methods).index)
        return counts.iloc[place.argsort()].reset_index(drop=True)


def is_built_in(method: Method) -> bool:
    return type(method) in METHODS.values()


def predict(method: Method, partition: Partition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The method's links, which are the paper's P, and its ranking."""
    if not len(partition.left) or not len(partition.right):
        return pd.DataFrame(columns=COLUMNS), pd.DataFrame(columns=COLUMNS)
    if isinstance(method, OneModel):
        return method.choose_and_rank(partition, TOP)
    # What a user's method remembered of one cut would hold the lost links of the next.
    fresh = method.model_copy(update={"seed": partition.seed}, deep=not is_built_in(method))
    return fresh.choose_and_rank(partition.left, partition.right, TOP)


def _table(by_method: Mapping[str, Pairs], partition: Partition) -> pd.DataFrame:
    """Texts are categorical, since a study holds millions of these rows."""
    pairs, coded = Pairs.concatenate(by_method.values()), pd.Categorical.from_codes
    methods = np.repeat(np.arange(len(by_method)), [len(own.rows) for own in by_method.values()])
    return pd.DataFrame(
        {
            "category": coded(np.zeros_like(methods), pd.Index([partition.category])),
            "seed": partition.seed,
            "method": coded(methods, pd.Index(list(by_method))),
            "left_id": coded(pairs.rows, pd.Index(partition.left.ids)),
            "right_id": coded(pairs.columns, pd.Index(partition.right.ids)),
            "score": pairs.scores,
            "correct": are_lost(pairs, partition.lost),
        }
    )
