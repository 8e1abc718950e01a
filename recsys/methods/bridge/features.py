"""Candidate pairs between two sides, and their features, each scaled to about one.

Nothing here names a word, a brand or a product, and scores are relative to those of other pairs.
That is what lets a ranker that was trained on books say something about shampoo.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.parallel import parallel_map
from recsys.core.topk import rank_in_groups
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.network import Features
from recsys.methods.bridge.query_likelihood import word_distributions
from recsys.methods.bridge.retrieval import best_cells, deviation, untrained_scores
from recsys.methods.bridge.scores import Scores, directed_scores, symmetric_scores, text_neighbors
from recsys.methods.bridge.side import NodeFeatures, Side, centred_log


@dataclass(frozen=True)
class Candidates:
    left: Side
    right: Side
    rows: Ints
    columns: Ints
    features: Features
    text: Singles
    """The similarity of every left and every right product."""


def find_candidates(left: Side, right: Side, per_product: int) -> Candidates:
    ours, theirs = (left, right), (right, left)
    symmetric = symmetric_scores(left, right)
    text, local, context = ((symmetric[n], symmetric[n].T) for n in ("text", "local", "context"))
    neighbors = list(map(text_neighbors, local, theirs, strict=True))
    words = word_distributions(left, right)
    directed = parallel_map(directed_scores, ours, theirs, text, neighbors, (words, words[::-1]))

    symmetric |= untrained_scores(left, right, symmetric, *directed)
    rows, columns = best_cells(
        symmetric["retrieval"],
        left.scaled(per_product),
        left.scaled(FEATURES.best_overall) * (left.size + right.size),
    )

    features: Features = {}
    for name, matrix in symmetric.items():
        cells = _Cells(matrix, rows, columns)
        features[name] = cells.standardized, cells.standardized
        features[f"{name}, against the best"] = cells.against_best(1), cells.against_best(0)
    ends = (rows, columns), (columns, rows)
    from_left, from_right = parallel_map(
        _directed_features, ours, theirs, directed, neighbors, context, *ends
    )
    features |= {name: (from_left[name], from_right[name]) for name in from_left}
    values = symmetric["retrieval"][rows, columns]
    features["rank"] = (
        log_ranks(rows, columns, values, right.scale),
        log_ranks(columns, rows, values, left.scale),
    )
    return Candidates(left, right, rows, columns, features, symmetric["text"])


def log_ranks(rows: Ints, columns: Ints, scores: Singles, scale: float) -> Singles:
    """Of each pair among those of its row, were the row `scale` times as long."""
    order, ranks = rank_in_groups(rows, scores, columns)
    scaled = np.empty(len(order), np.float32)
    scaled[order] = np.log(scale * (ranks + 0.5) + 0.5) / 2 - 1.5
    return scaled


class _Cells:
    """Some scores of a matrix, relative to the rest."""

    def __init__(self, matrix: Singles, rows: Ints, columns: Ints) -> None:
        self._matrix, self._ends, self._values = matrix, (columns, rows), matrix[rows, columns]
        self._row_means = _row_means(matrix)
        self._mean = self._row_means.mean()
        self._deviation = deviation(matrix, self._mean) + 1e-3

    @cached_property
    def standardized(self) -> Singles:
        scaled = np.arcsinh((self._values - self._mean) / self._deviation) / 1.5
        return scaled.astype(np.float32, copy=False)

    def against_best(self, axis: int) -> Singles:
        """From a half at the best along that axis, to about minus a half at the mean."""
        best, ends = self._matrix.max(axis=axis), self._ends[axis]
        means = self._row_means if axis else _row_means(self._matrix.T)
        span = best - means + FEATURES.margin_floor * self._deviation
        return 0.5 + (self._values - best[ends]) / span[ends]


def _row_means(matrix: Singles) -> Singles:
    return matrix @ np.full(matrix.shape[1], 1 / matrix.shape[1], np.float32)


def _directed_features(
    ours: Side,
    theirs: Side,
    scores: Scores,
    neighbors: sparse.csr_array,
    context: Singles,
    rows: Ints,
    columns: Ints,
) -> dict[str, Singles]:
    features: dict[str, Floats | Singles] = {}
    for name, matrix in scores.items():
        cells = _Cells(matrix, rows, columns)
        features |= {name: cells.standardized, f"{name}, against the best": cells.against_best(1)}

    brands, prices = ours.views.signals.brands, ours.views.signals.prices
    features["same brand"] = brands[ours.members][rows] == brands[theirs.members][columns]
    our_prices, their_prices = (centred_log(prices[side.members]) for side in (ours, theirs))
    features["price gap"] = np.nan_to_num(np.abs(our_prices[rows] - their_prices[columns]))
    features |= _number_features(ours, theirs, rows, columns)

    nodes: NodeFeatures = ours.node_features() | {
        "kNN popularity": centred_log(neighbors @ theirs.cross_brand_degrees),
        "density of their shop": theirs.local_density(context),
    }
    features |= {name: np.full(ours.size, node, np.float32)[rows] for name, node in nodes.items()}
    return {name: values.astype(np.float32, copy=False) for name, values in features.items()}


def _number_features(ours: Side, theirs: Side, rows: Ints, columns: Ints) -> dict[str, Floats]:
    """First volumes go with first volumes, and small sizes with small ones."""
    our_numbers, their_numbers = (
        np.log1p(side.views.signals.title_numbers[side.members]) for side in (ours, theirs)
    )
    known, edges = ~np.isnan(our_numbers), ours.cross_brand_edges + sparse.eye_array(ours.size) / 2
    of_links = (edges @ np.nan_to_num(our_numbers) + 0.25) / (edges @ known + 0.25)
    gap = np.abs(our_numbers[rows] - their_numbers[columns])
    features = {
        "has a number": known[rows],
        "both have numbers": ~np.isnan(gap),
        "same number": gap == 0,
        "number": our_numbers[rows],
        "number gap": gap,
        "number gap to links": np.abs(of_links[rows] - their_numbers[columns]),
    }
    return {
        name: np.nan_to_num(values.astype(float)).clip(max=3) for name, values in features.items()
    }
