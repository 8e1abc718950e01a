"""Which pairs are worth the ranker's time, by scores that need no training."""

import numpy as np

from recsys.core.arrays import Ints, Singles
from recsys.core.topk import top_cells
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.scores import Scores
from recsys.methods.bridge.side import Side


def untrained_scores(
    left: Side, right: Side, symmetric: Scores, rightward: Scores, leftward: Scores
) -> Scores:
    """`heuristic` goes by likeness and popularity. `retrieval` adds what is linked with what."""

    def both_ways(name: str) -> Singles:
        return _z_scores(rightward[name]) + _z_scores(leftward[name]).T

    degrees = (s.cross_brand_degrees + FEATURES.same_brand_edge * s.degrees for s in (left, right))
    by_degree = np.add.outer(*map(np.log1p, degrees))
    by_graph = _z_scores(np.sqrt(rightward["kNN edges"]))
    by_graph += _z_scores(np.sqrt(leftward["kNN edges"])).T
    heuristic = _z_scores(symmetric["local"]) + _z_scores(symmetric["context"])
    heuristic += FEATURES.heuristic_graph * by_graph + FEATURES.heuristic_degree * by_degree

    w_cca, w_degree, w_ridge, w_likelihood = FEATURES.retrieval
    retrieval = np.add.outer(*(w_degree * np.log1p(s.cross_brand_degrees) for s in (left, right)))
    retrieval += heuristic + w_cca * _z_scores(symmetric["CCA cosine of context"])
    retrieval += w_ridge * both_ways("ridge edges")
    retrieval += w_likelihood * both_ways("likelihood in context")
    return {"heuristic": heuristic, "retrieval": retrieval}


def best_cells(scores: Singles, per_product: int, overall: int) -> tuple[Ints, Ints]:
    """The best of each row and column, and the best overall, since a hub has many more links."""
    cut = max(scores.size - overall - 1, 0)
    wanted = scores > np.partition(scores, cut, axis=None)[cut]
    wanted[top_cells(scores, per_product)] = True
    wanted.T[top_cells(np.ascontiguousarray(scores.T), per_product)] = True
    return np.divmod(np.flatnonzero(wanted), scores.shape[1])


def deviation(scores: Singles, mean: float | np.floating) -> float:
    """As `scores.std()`, in one pass and with no copy."""
    flat = scores.ravel("K")
    return float(max(flat @ flat / flat.size - mean**2, 0) ** 0.5)


def _z_scores(scores: Singles) -> Singles:
    mean = scores.mean()
    centred = scores - mean
    centred *= 1 / (deviation(scores, mean) + 1e-6)
    return centred
