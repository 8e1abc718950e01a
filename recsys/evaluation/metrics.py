"""Precision, recall and F1, exact and within two edges (equations 1 to 3), and nDCG."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Mask
from recsys.core.pairs import Pairs
from recsys.core.topk import rank_in_groups
from recsys.evaluation.partition import Partition

TOP = 10
"""nDCG counts each product's so many best."""
COUNTS = [
    *("predicted", "lost", "correct", "near_lost", "near_predicted"),
    *("gain", "queries", "gain_directed", "queries_directed"),
]
PAPER_METRICS = ["precision", "recall", "f1", "precision2", "recall2", "f1_2"]
METRICS = [*PAPER_METRICS, "ndcg", "ndcg_directed"]


def labelled_count(
    method: str, chosen: Pairs, ranked: Pairs, partition: Partition
) -> dict[str, object]:
    labels = {"category": partition.category, "seed": partition.seed, "method": method}
    return {**labels, **count(chosen, ranked, partition)}


def count(chosen: Pairs, ranked: Pairs, partition: Partition) -> dict[str, float]:
    """The `COUNTS` of one partition. They add up over categories, as the ratios do not."""
    cells = chosen.rows, chosen.columns
    predicted = sparse.csr_array((np.ones(len(chosen.rows)), cells), partition.lost.shape)
    gains = *ndcg_sum(ranked, partition.lost), *ndcg_sum(ranked, partition.lost_directed)
    return dict(zip(COUNTS, (*count_hits(predicted, partition).values(), *gains), strict=True))


def ndcg_sum(ranked: Pairs, lost: sparse.csr_array) -> tuple[float, int]:
    """The sum of nDCG@`TOP` over the left products that lost a link, and their number.

    Pairs that tie keep their order.
    """
    discounts = 1 / np.log2(np.arange(TOP) + 2)
    order, ranks = rank_in_groups(ranked.rows, ranked.scores, np.arange(len(ranked.rows)))
    hits = are_lost(ranked, lost)[order] & (ranks < TOP)
    relevant = np.diff(lost.indptr).clip(max=TOP)
    ideal = discounts.cumsum()[relevant[ranked.rows[order][hits]] - 1]
    return float((discounts[ranks[hits]] / ideal).sum()), int(np.count_nonzero(relevant))


def are_lost(pairs: Pairs, lost: sparse.csr_array) -> Mask:
    return lost[pairs.rows, pairs.columns] > 0 if len(pairs.rows) else np.empty(0, bool)


def count_hits(predicted: sparse.csr_array, partition: Partition) -> dict[str, int]:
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
    ndcg = (counts[f"gain{x}"] / counts[f"queries{x}"].clip(lower=1) for x in ("", "_directed"))
    values = (*exact, _f1(*exact), *near, _f1(*near), *ndcg)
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
