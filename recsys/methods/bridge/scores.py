"""Scores for every pair of a left and a right product, each by one kind of evidence."""

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from recsys.core.arrays import Singles
from recsys.core.neighbors import knn_graph
from recsys.core.similarity import hybrid, normalize
from recsys.methods.bridge.cca import canonical_variates
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.query_likelihood import log_likelihood_ratios
from recsys.methods.bridge.side import Side

Scores = dict[str, Singles]
"""Matrices by name, with a row for each product of one side and a column for the other's."""


def symmetric_scores(left: Side, right: Side) -> Scores:
    scores = left.views.between(left.members, right.members, "title", "characters", "brand")
    return scores | _aggregated_cosines(left, right, scores) | _cca(left, right, scores["text"])


def directed_scores(
    ours: Side,
    theirs: Side,
    text: Singles,
    text_neighbors: sparse.csr_array,
    words: tuple[Singles, Singles],
) -> Scores:
    """What their graph would link our product to, judging by their products that resemble it."""
    # Kernel ridge regression: our product's text as a weighted sum of their products' texts.
    kernel = theirs.similarity["text"] + np.eye(theirs.size, dtype=np.float32)
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    ridge = np.ascontiguousarray(cho_solve(factor, text.T, check_finite=False))
    our_words, their_words = words
    background = (our_words.mean(axis=0) + their_words.mean(axis=0)) / 2
    linked_words = theirs.cross_brand_edges @ their_words
    of_links = log_likelihood_ratios(linked_words, background)
    of_context = log_likelihood_ratios(
        theirs.aggregators["context"](linked_words + their_words), background
    )
    likelihood = our_words @ of_links.T
    return {
        "kNN edges": (text_neighbors @ theirs.edges).toarray(),
        "kNN links": (text_neighbors @ theirs.links).toarray(),
        "ridge edges": (theirs.edges @ ridge).T,
        "ridge links": (theirs.links.T @ ridge).T,
        "likelihood": likelihood,
        "likelihood in context": our_words @ of_context.T,
        "context's likelihood": ours.aggregators["context"](likelihood),
    }


def text_neighbors(local: Singles, theirs: Side) -> sparse.csr_array:
    k = theirs.scaled(FEATURES.neighbors_across)
    return knn_graph(np.ascontiguousarray(local), k, FEATURES.power_across)


def _aggregated_cosines(left: Side, right: Side, plain: Scores) -> Scores:
    scores = {}
    for view, aggregators in (
        ("lexical", ("neighbours", "context")),
        ("semantic", ("neighbours", "context")),
        ("text", ("brand",)),
    ):
        for name in aggregators:
            if view == "semantic":
                products = left.semantic[name] @ right.semantic[name].T
            else:
                products = left.aggregators[name](right.aggregators[name](plain[view].T).T)
            products /= left.norms[name][view][:, None]
            products /= right.norms[name][view]
            scores[f"{view} of {name}"] = products
    one_hop = hybrid(scores["lexical of neighbours"], scores["semantic of neighbours"])
    scores["local"] = (plain["text"] + one_hop) / 2
    scores["context"] = hybrid(scores["lexical of context"], scores["semantic of context"])
    return scores


def _cca(left: Side, right: Side, text: Singles) -> Scores:
    correlations, (ours, theirs) = canonical_variates(left, right, text)
    around = left.aggregators["context"](ours), right.aggregators["context"](theirs)

    def cosines(ours: Singles, theirs: Singles) -> Singles:
        return normalize(ours * correlations) @ normalize(theirs * correlations).T

    return {
        "CCA": (ours * correlations) @ theirs.T,
        "CCA cosine": cosines(ours, theirs),
        "CCA cosine of context": cosines(*around),
    }
