"""Kernel canonical correlation analysis (CCA) of the texts at the two ends of a link.

It learns from both shops which kinds of product are linked across brands, alike or not.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular

from recsys.core.arrays import Singles
from recsys.core.decomposition import randomized_eigh
from recsys.core.graph import symmetric_normalize
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.side import Side


def canonical_variates(left: Side, right: Side, across: Singles) -> tuple[Singles, list[Singles]]:
    """The correlations, and each side's variates. `across` is the sides' text similarity."""
    basis = _whitened_basis(left.similarity["text"], across, right.similarity["text"])
    edges = sparse.block_diag([left.cross_brand_edges, right.cross_brand_edges], "csr")
    covariance = basis.T @ (symmetric_normalize(edges) @ basis)
    correlations, directions = randomized_eigh(
        lambda vectors: covariance @ vectors, len(covariance), FEATURES.cca_rank, rounds=2
    )
    return correlations, np.split(basis @ directions, [left.size])


def _whitened_basis(ours: Singles, across: Singles, theirs: Singles) -> Singles:
    """X such that XXᵀ is about K(K + λI)⁻¹ for the kernel K, by the Nyström method."""
    step = -(-sum(across.shape) // FEATURES.cca_landmarks)
    kernel = np.block([[ours[::step], across[::step]], [across.T[::step], theirs[::step]]])
    landmarks = np.r_[0 : len(ours) : step, len(ours) : kernel.shape[1] : step]
    gram = (kernel @ kernel.T + FEATURES.cca_ridge * kernel[:, landmarks]).astype(float)
    gram[np.diag_indices_from(gram)] += 1e-2 + 1e-5 * gram.trace() / len(gram)  # for equal texts
    factor = np.linalg.cholesky(gram).astype(np.float32)
    return solve_triangular(factor, kernel, lower=True, check_finite=False).T
