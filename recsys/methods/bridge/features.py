"""Candidate pairs between two sides, and their features, each scaled to about one.

Nothing here names a word, a brand or a product, and scores are relative to those of other pairs.
That is what lets a ranker that was trained on books say something about shampoo.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from recsys.core.arrays import Ints, Singles
from recsys.core.neighbors import knn_graph
from recsys.core.parallel import parallel_map
from recsys.core.similarity import hybrid, normalize
from recsys.core.topk import rank_in_groups, top_cells
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.side import NodeFeatures, Side, centred_log, local_density

Scores = dict[str, Singles]
"""Matrices by name, with a row for each product of one side and a column for the other's."""


@dataclass(frozen=True)
class Candidates:
    rows: Ints
    columns: Ints
    features: Singles
    """Seen from the left and then, in the same order, from the right."""
    names: list[str]
    text: Singles
    """The similarity of every left and every right product."""


def find_candidates(left: Side, right: Side, per_product: int) -> Candidates:
    ours, theirs = (left, right), (right, left)
    symmetric = _symmetric_scores(left, right)
    mirrored = {name: matrix.T for name, matrix in symmetric.items()}
    rightward, leftward = parallel_map(_directed_scores, ours, theirs, (symmetric, mirrored))
    rightward, leftward = symmetric | rightward, mirrored | leftward

    heuristic = _heuristic(left, right, rightward, leftward)
    wanted = np.zeros(heuristic.shape, dtype=bool)
    wanted[top_cells(heuristic, per_product)] = True
    wanted.T[top_cells(np.ascontiguousarray(heuristic.T), per_product)] = True
    rows, columns = np.nonzero(wanted)

    scores = rightward | {"heuristic": heuristic}, leftward | {"heuristic": heuristic.T}
    from_left, from_right = parallel_map(
        _pair_features, ours, theirs, scores, (rows, columns), (columns, rows)
    )
    features = np.array([*from_left.values(), *from_right.values()], np.float32).T
    return Candidates(rows, columns, features, list(from_left), symmetric["text"])


def _symmetric_scores(left: Side, right: Side) -> Scores:
    """The cosines of two products, and of their aggregated neighbourhoods."""
    scores = left.views.between(left.members, right.members, "title", "characters", "brand")
    transposed = {view: np.ascontiguousarray(scores[view].T) for view in ("lexical", "text")}
    for view, aggregators in (
        ("lexical", ("neighbours", "context")),
        ("semantic", ("neighbours", "context")),
        ("text", ("two hops", "brand")),
    ):
        for name in aggregators:
            if view == "semantic":
                products = left.semantic[name] @ right.semantic[name].T
            else:
                products = left.aggregators[name](right.aggregators[name](transposed[view]).T)
            norms = left.norms[name][view], right.norms[name][view]
            scores[f"{view} of {name}"] = _cosines(products, *norms)
    one_hop = hybrid(scores["lexical of neighbours"], scores["semantic of neighbours"])
    scores["local"] = (scores["text"] + one_hop) / 2
    scores["context"] = hybrid(scores["lexical of context"], scores["semantic of context"])
    return scores


def _directed_scores(ours: Side, theirs: Side, symmetric: Scores) -> Scores:
    """What their graph would link our product to, judging by their products that resemble it."""
    transposed = np.ascontiguousarray(symmetric["text"].T)

    def text_cosines(our_mean: str, their_mean: str) -> Singles:
        products = ours.aggregators[our_mean](theirs.aggregators[their_mean](transposed).T)
        return _cosines(products, ours.norms[our_mean]["text"], theirs.norms[their_mean]["text"])

    text_neighbors = _text_neighbors(symmetric)
    linked = (text_neighbors @ theirs.edges).toarray()
    # Kernel ridge regression: our product's text as a weighted sum of their products' texts.
    kernel = theirs.similarity["text"] + np.eye(theirs.size, dtype=np.float32)
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    ridge = np.ascontiguousarray(cho_solve(factor, symmetric["text"].T, check_finite=False))
    context = theirs.aggregators["context"]
    our_context = normalize(ours.aggregators["context"](context.transposed(ridge).T))
    their_norms = np.sqrt(context.weights.power(2).sum(axis=1))
    return {
        "like their context": text_cosines("itself", "context"),
        "like their brand": text_cosines("context", "brand"),
        "kNN edges": linked,
        "kNN links": (text_neighbors @ theirs.links).toarray(),
        "neighbours' kNN edges": ours.aggregators["neighbours"](linked),
        "ridge edges": (theirs.edges @ ridge).T,
        "ridge context": context(our_context.T).T / their_norms,
    }


def _heuristic(left: Side, right: Side, rightward: Scores, leftward: Scores) -> Singles:
    """An untrained score, good enough to pick the candidates."""
    degrees = (s.cross_brand_degrees + FEATURES.same_brand_edge * s.degrees for s in (left, right))
    by_degree = np.add.outer(*map(np.log1p, degrees))
    by_graph = _z_scores(np.sqrt(rightward["kNN edges"]))
    by_graph += _z_scores(np.sqrt(leftward["kNN edges"])).T
    by_text = _z_scores(rightward["local"]) + _z_scores(rightward["context"])
    return by_text + FEATURES.heuristic_graph * by_graph + FEATURES.heuristic_degree * by_degree


def _pair_features(ours: Side, theirs: Side, scores: Scores, rows: Ints, columns: Ints) -> Scores:
    features = {}
    for name, matrix in scores.items():
        values, best, mean = matrix[rows, columns], matrix.max(axis=1), matrix.mean(axis=1)
        deviation = _deviation(matrix, mean.mean()) + 1e-3
        features[name] = np.arcsinh((values - mean.mean()) / deviation) / 1.5
        span = best - mean + FEATURES.margin_floor * deviation
        features[f"{name}, against the best"] = 0.5 + (values - best[rows]) / span[rows]
    order, ranks = rank_in_groups(rows, scores["heuristic"][rows, columns], columns)
    features["rank"] = np.log1p(ranks[np.argsort(order)]) / 2 - 1.5

    brands, prices = ours.views.signals.brands, ours.views.signals.prices
    features["same brand"] = brands[ours.members[rows]] == brands[theirs.members[columns]]
    our_prices, their_prices = (centred_log(prices[side.members]) for side in (ours, theirs))
    features["price gap"] = np.nan_to_num(np.abs(our_prices[rows] - their_prices[columns]))

    nodes: NodeFeatures = ours.node_features() | {
        "kNN popularity": centred_log(_text_neighbors(scores) @ theirs.cross_brand_degrees),
        "density of their shop": local_density(scores["context"]),
    }
    for name, node in nodes.items():
        features[name] = np.full(ours.size, node, np.float32)[rows]
    return features


def _text_neighbors(scores: Scores) -> sparse.csr_array:
    return knn_graph(scores["local"], FEATURES.neighbors_across, FEATURES.power_across)


def _cosines(products: Singles, our_norms: Singles, their_norms: Singles) -> Singles:
    products /= our_norms[:, None]
    products /= their_norms
    return products


def _z_scores(scores: Singles) -> Singles:
    mean = scores.mean()
    return (scores - mean) / (_deviation(scores, mean) + 1e-6)


def _deviation(scores: Singles, mean: float | np.floating) -> float:
    """As `scores.std()`, in one pass and with no copy."""
    flat = scores.ravel("K")
    return float(max(flat @ flat / flat.size - mean**2, 0) ** 0.5)
