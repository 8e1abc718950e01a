"""The paper's equations, transcribed literally: dense, slow and easy to check by eye."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import Stemmer

from recsys.core.text import STOP_WORDS


def tf_idf(documents):
    """Equation 4."""
    df = Counter(term for document in documents for term in set(document))
    column = {term: position for position, term in enumerate(df)}
    vectors = np.zeros((len(documents), len(df)))
    for row, document in enumerate(documents):
        for term, f in Counter(document).items():
            vectors[row, column[term]] = f * math.log(len(documents) / df[term])
    return vectors


def taus(left, right):
    """The unigram and the bigram vectors, each as (left's, right's)."""
    stem = Stemmer.Stemmer("english").stemWord
    words = [
        [stem(word) for word in re.findall(r"[^\W_]{2,}", text.lower()) if word not in STOP_WORDS]
        for text in [*left.text, *right.text]
    ]
    bigrams = [list(pairwise(document)) for document in words]
    return [np.split(tf_idf(documents), [len(left)]) for documents in (words, bigrams)]


def content_similarity(left, right, beta=0.3):
    """Equation 5."""
    (left1, right1), (left2, right2) = taus(left, right)
    return left1 @ right1.T + beta * left2 @ right2.T


def neighborhood_score(left, right, beta=0.3, eta=0.1):
    """Equations 6 and 7."""
    content = content_similarity(left, right, beta)
    return content + eta * left.adjacency.toarray() @ content @ right.adjacency.toarray()


def rho(shop):
    """Equation 12."""
    return np.log(1 + shop.adjacency.toarray().sum(axis=1))


def item_vectors(shop, popularity_in_walks=True, centre=True, scale=False):
    """The walks, then equations 8 and 9."""
    size = len(shop)
    moves = shop.adjacency.toarray() + np.eye(size)
    if popularity_in_walks:
        moves = moves / rho(shop)[:, None]
    moves = moves / moves.sum(axis=0)
    m = np.eye(size)
    for _ in range(30):
        m = 0.95 * moves @ m + 0.05 * np.eye(size)
    if centre:
        m = m - m.mean(axis=1, keepdims=True)
    u, sigma, _ = np.linalg.svd(m)
    return u[:, :16] * sigma[:16] if scale else u[:, :16]


def latent_distances(left, right, *, orthogonal=True, popularity_in_ranking=True, **vectors):
    """Equations 10 and 11, then distance / ρ: left by right, and right by left."""
    ours, theirs = item_vectors(left, **vectors), item_vectors(right, **vectors)
    (left1, right1), (left2, right2) = taus(left, right)
    a = (ours.T @ left1) @ (theirs.T @ right1).T + 0.3 * (ours.T @ left2) @ (theirs.T @ right2).T
    if orthogonal:
        u, _, vt = np.linalg.svd(a)
        a = u @ vt

    def distances(sources, targets, shop):
        sources = sources / np.linalg.norm(sources, axis=1, keepdims=True)
        targets = targets / np.linalg.norm(targets, axis=1, keepdims=True)
        apart = np.array([np.linalg.norm(targets - source, axis=1) for source in sources])
        return apart / rho(shop) if popularity_in_ranking else apart

    return distances(ours @ a, theirs, right), distances(theirs @ a.T, ours, left)


def latent_quotas(shop, popularity_in_quotas=True):
    share = rho(shop) / rho(shop).mean() if popularity_in_quotas else np.ones(len(shop))
    return [round(1.8 * value) for value in share]


def links(left, right, rightward, leftward, left_quotas, right_quotas):
    """Each product's best few in the other shop; higher is better."""

    def picks(scores, quotas):
        return [(i, j) for i, n in enumerate(quotas) for j in np.argsort(-scores[i])[:n]]

    pairs = picks(rightward, left_quotas) + [(i, j) for j, i in picks(leftward, right_quotas)]
    left_ids, right_ids = list(left.ids), list(right.ids)
    return {(left_ids[i], right_ids[j]) for i, j in pairs}
