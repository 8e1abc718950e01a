"""Untrained baselines for linking and matching. They use none of `recsys`, so they stay fixed."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from dataset.catalogue import Catalogue


def smoothed_links(left: Catalogue, right: Catalogue, top: int | None = None) -> pd.DataFrame:
    """Smoothed: inner products of tf-idf vectors that were propagated one hop in each shop.

    Returns the best pairs overall or, with `top`, that many for each left product.
    """
    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    vectors = vectorizer.fit_transform([*left.text, *right.text])
    ours, theirs = _propagate(vectors[: len(left)], left), _propagate(vectors[len(left) :], right)
    scores = (ours @ theirs.T).toarray()
    if top:
        best = np.argsort(-scores, kind="stable")[:, :top]
        rows, columns = np.indices(best.shape)[0].ravel(), best.ravel()
    else:
        best = np.argsort(-scores.ravel(), kind="stable")[: _expected_links(left, right)]
        rows, columns = np.divmod(best, len(right))
    ids = {"left_id": left.ids.array[rows], "right_id": right.ids.array[columns]}
    return pd.DataFrame({**ids, "score": scores[rows, columns]})


def _propagate(vectors: sparse.csr_matrix, shop: Catalogue) -> sparse.csr_array:
    """The sum of each product's vector and its neighbours', over the root of their number."""
    sums = sparse.csr_array(vectors + shop.adjacency @ vectors)
    return sparse.csr_array(sums / np.sqrt(shop.degrees + 1)[:, None])


def _expected_links(*shops: Catalogue) -> int:
    """A random partition cuts about as many edges between brands as it leaves on both sides."""
    linked = [shop for shop in shops if shop.degrees.any()]
    if not linked:
        return 2 * sum(map(len, shops))
    return len(shops) * sum(map(_edges_between_brands, linked)) // len(linked)


def _edges_between_brands(shop: Catalogue) -> int:
    edges, brands = sparse.triu(shop.adjacency), shop.brand_keys.to_numpy()
    return int((brands[edges.row] != brands[edges.col]).sum())


def character_matches(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Each left title's nearest by tf-idf of character 3- and 4-grams.

    The `relation` is `same` for mutual nearest neighbours with a cosine of a half or more.
    """
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    vectors = vectorizer.fit_transform([*left["title"], *right["title"]])
    cosines = (vectors[: len(left)] @ vectors[len(left) :].T).toarray()
    links = pd.DataFrame({"left_id": left["id"].array, "score": cosines.max(axis=1)})
    columns = cosines.argmax(axis=1)
    is_same = (links["score"] >= 0.5) & (cosines.argmax(axis=0)[columns] == links.index)
    return links.assign(
        right_id=right["id"].array[columns], relation=np.where(is_same, "same", "related")
    )
