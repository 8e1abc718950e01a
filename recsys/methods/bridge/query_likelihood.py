"""Query likelihood: how well a product's words fit those of the products that another links to."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Singles
from recsys.core.similarity import normalize_sparse
from recsys.core.topk import top_indices
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.side import Side


def word_distributions(left: Side, right: Side) -> list[Singles]:
    """For each side, a row for each product, over the words that the most brands use."""
    signals, members = left.views.signals, np.concatenate([left.members, right.members])
    words = left.views.words[members]
    brands = np.unique(signals.brands[members], return_inverse=True)[1]
    by_brand = sparse.csr_array((np.ones(len(members), np.float32), (brands, range(len(members)))))
    brand_counts = np.bincount((by_brand @ words).indices)
    common = top_indices(brand_counts, min(FEATURES.model_words, int((brand_counts > 1).sum())))
    return np.split(normalize_sparse(words[:, common]).toarray(), [left.size])


def log_likelihood_ratios(counts: Singles, background: Singles) -> Singles:
    """Of each word, under each row's Dirichlet-smoothed language model against the background."""
    prior = FEATURES.dirichlet_prior
    ratios = np.log(counts / (background + 1e-6) + prior)
    return ratios - np.log(counts.sum(axis=1, keepdims=True) + prior)
