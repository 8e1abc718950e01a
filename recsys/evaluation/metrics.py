"""Precision, recall and F1, exact and within two edges (equations 1 to 3)."""

import pandas as pd
from scipy import sparse

from recsys.evaluation.partition import Partition

COUNTS = ["predicted", "lost", "correct", "near_lost", "near_predicted"]
METRICS = ["precision", "recall", "f1", "precision2", "recall2", "f1_2"]


def count_hits(predicted: sparse.csr_array, partition: Partition) -> dict[str, int]:
    """The `COUNTS` of one partition. They add up over categories, as the ratios do not."""
    lost = partition.lost
    return {
        "predicted": predicted.nnz,
        "lost": lost.nnz,
        "correct": predicted.multiply(lost).nnz,
        "near_lost": _count_within_two(predicted, lost, partition),
        "near_predicted": _count_within_two(lost, predicted, partition),
    }


def metrics_from(counts: pd.DataFrame) -> pd.DataFrame:
    """The `METRICS` of each row of counts. Predicting nothing, or losing nothing, scores zero."""
    predicted, lost = counts["predicted"].clip(lower=1), counts["lost"].clip(lower=1)
    exact = counts["correct"] / predicted, counts["correct"] / lost
    near = counts["near_lost"] / predicted, counts["near_predicted"] / lost
    values = (*exact, _f1(*exact), *near, _f1(*near))
    return pd.DataFrame(dict(zip(METRICS, values, strict=True)))


def _f1(precision: pd.Series, recall: pd.Series) -> pd.Series:
    return (2 * precision * recall / (precision + recall)).fillna(0.0)


def _count_within_two(
    pairs: sparse.csr_array, bridges: sparse.csr_array, partition: Partition
) -> int:
    """How many `pairs` are at most two edges apart once `bridges` join the two sides.

    Such a path has exactly one bridge, with at most one step before it or after it.
    """
    left, right = pairs.nonzero()
    step_then_bridge = partition.left.adjacency[left].multiply(bridges.T.tocsr()[right])
    bridge_then_step = bridges[left].multiply(partition.right.adjacency[right])
    two_steps = step_then_bridge.sum(axis=1) + bridge_then_step.sum(axis=1)
    direct = (bridges[left, right] > 0) if len(left) else 0
    return int(((two_steps + direct) > 0).sum())
