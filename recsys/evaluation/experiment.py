"""The paper's experiment: cut each category in two, and see who finds the lost links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.link_table import COLUMNS
from recsys.core.recommender import Recommender
from recsys.evaluation.metrics import TOP, are_lost, count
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
        scored = [_trial_of(name, method, partition) for name, method in self.methods.items()]
        counts, *tables = (
            pd.concat(parts, ignore_index=True) for parts in zip(*scored, strict=True)
        )
        # A study holds millions of these rows, with a few texts repeated in them.
        texts = dict.fromkeys(["category", "method", "left_id", "right_id"], "category")
        return Trial(counts, *(table.astype(texts) for table in tables))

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


def _trial_of(name: str, method: Method, partition: Partition) -> Trial:
    left, right = partition.left, partition.right
    chosen, ranked = (partition.pairs(table, name) for table in predict(method, partition))
    links, rankings = (
        pairs.to_frame(left, right).assign(correct=are_lost(pairs, partition.lost))
        for pairs in (chosen, ranked)
    )
    is_probability = isinstance(method, Recommender) and method.scores_are_probabilities(
        left, right
    )
    counts = pd.DataFrame([count(chosen, ranked, partition)])
    tables = counts, links.assign(is_probability=is_probability), rankings
    return Trial(*(partition.labelled(table, name) for table in tables))
