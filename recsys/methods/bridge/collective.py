"""Features for the second pass, which treats the first pass's likely links as edges.

This is stacked graphical learning (Kou and Cohen, 2007), a kind of collective classification.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.decomposition import randomized_eigh
from recsys.core.graph import symmetric_normalize
from recsys.core.similarity import normalize, normalize_sparse
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.features import Candidates, log_ranks
from recsys.methods.bridge.network import Features
from recsys.methods.bridge.side import Side


def collective_features(found: Candidates, log_odds: Singles) -> Features:
    left, right, rows, columns = found.left, found.right, found.rows, found.columns
    probabilities = expit(log_odds)
    likely = probabilities >= FEATURES.min_edge_probability
    cells = rows[likely].astype(np.int32), columns[likely].astype(np.int32)
    across = sparse.csr_array((probabilities[likely], cells), (left.size, right.size))
    back = across.T.tocsr()
    from_left = _from_one_end(left, right, across, rows, columns, probabilities)
    from_right = _from_one_end(right, left, back, columns, rows, probabilities)

    brand_pairs = left.brands[rows] * right.size + right.brands[columns]
    brand_links = np.bincount(brand_pairs, probabilities)[brand_pairs] - probabilities
    brand_sizes = left.brand_sizes[rows] * right.brand_sizes[columns]
    our_hop, their_hop = (side.aggregators["neighbours"].weights for side in (left, right))
    joined = sparse.block_array([[left.edges, across], [back, right.edges]], format="csr")
    symmetric: dict[str, Singles] = {
        "first pass": log_odds / np.float32(3) + 1,
        "brands' links": _log(brand_links, 0.1),
        "brands' link rate": _log(brand_links / brand_sizes, 0.003),
        "neighbours' links": _log(_at(our_hop @ across @ their_hop.T, rows, columns), 0.003),
        **_embedding_features(found, symmetric_normalize(joined)),
    }
    return {name: (values, values) for name, values in symmetric.items()} | {
        name: (from_left[name], from_right[name]) for name in from_left
    }


def _embedding_features(found: Candidates, graph: sparse.csr_array) -> dict[str, Singles]:
    """How near a pair's ends lie in the graph of both shops, and their texts spread over it."""
    left, right = found.left, found.right

    def inner_products(vectors: Singles) -> Singles:
        return (vectors[: left.size] @ vectors[left.size :].T)[found.rows, found.columns]

    # The shift keeps the most negative eigenvalues from leading.
    shifted, vectors = randomized_eigh(
        lambda x: graph @ x + x / 2, graph.shape[0], FEATURES.graph_rank, rounds=1, steps=4
    )
    values = (shifted - 0.5).clip(min=0)
    texts = left.views.semantic[np.concatenate([left.members, right.members])]
    return {
        "spectral": np.arcsinh(100 / left.scale * inner_products(vectors * np.sqrt(values))),
        "spectral cosine": 2 * inner_products(normalize(vectors * values)) - 1,
        "diffused cosine": 2 * inner_products(normalize(graph @ (graph @ texts))) - 1,
    }


def _from_one_end(
    ours: Side,
    theirs: Side,
    across: sparse.csr_array,
    rows: Ints,
    columns: Ints,
    probabilities: Singles,
) -> dict[str, Singles]:
    predicted = np.bincount(rows, probabilities, ours.size)
    # The links that a product would have to their shop, at its rate to other brands in ours.
    expected = ours.cross_brand_degrees * theirs.size / (ours.size - ours.brand_sizes + 1)
    shows_links = float(ours.edges.nnz > 0)
    to_brand = rows * theirs.size + theirs.brands[columns]
    brand_links = np.bincount(to_brand, probabilities)[to_brand] - probabilities

    def through(graph: sparse.csr_array) -> Singles:
        return _at(across @ graph.T, rows, columns)

    shortfall = shows_links * np.log((expected + 0.5) / (predicted + 0.5))
    features = {
        "first-pass rank": log_ranks(rows, columns, probabilities, theirs.scale),
        "predicted degree": _log(theirs.scale * predicted, 0.1)[rows],
        "degree shortfall": shortfall[rows],
        "links to their brand": _log(brand_links, 0.03),
        "link rate to their brand": _log(brand_links / theirs.brand_sizes[columns], 0.003),
        "common neighbours": _log(theirs.scale * through(theirs.cross_brand_edges), 0.1),
        "share of their neighbours": _log(through(normalize_sparse(theirs.edges)), 0.01),
        "share of their in-links": _log(through(normalize_sparse(theirs.links.T.tocsr())), 0.01),
        "share of their text neighbours": _log(through(theirs.text_neighbors), 0.01),
    }
    return {name: values.astype(np.float32) for name, values in features.items()}


def _at(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Singles:
    return matrix.toarray()[rows, columns]


def _log(amounts: Floats | Singles, floor: float) -> Singles:
    """On a log scale of about one, on which amounts far below `floor` are all alike."""
    return (np.log1p(np.maximum(amounts, 0) / floor) / 2 - 0.5).astype(np.float32, copy=False)
