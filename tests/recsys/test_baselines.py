from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.feature_extraction.text import TfidfVectorizer

from recsys.core.neighbors import exact_neighbors
from recsys.methods.baselines import Popularity, Random, RandomMap
from recsys.methods.best_overall import best, leading_pairs
from recsys.methods.smoothed import Smoothed
from tests.support.catalogues import random_catalogue

LEFT, RIGHT = random_catalogue(80, seed=1), random_catalogue(60, seed=2)


def test_popularity_draws_from_the_three_best_linked():
    leaders = RIGHT.ids[np.argsort(-RIGHT.degrees, kind="stable")[:3]]
    assert set(Popularity().rank(LEFT, RIGHT, top=1)["right_id"]) == set(leaders)


def test_the_seed_changes_each_random_method():
    for method in (Random, Popularity, RandomMap):
        assert not method(seed=0).choose(LEFT, RIGHT).equals(method(seed=1).choose(LEFT, RIGHT))


@given(
    scores=arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 3)),
    k=st.integers(1, 4),
)
def test_ties_go_to_the_lower_column(scores, k):
    best = exact_neighbors(scores.__getitem__, scores.shape[1], np.full(len(scores), k))
    assert list(best.columns) == list(np.argsort(-scores, kind="stable")[:, :k].ravel())


def test_smoothed_equals_its_dense_formula():
    left = replace(LEFT, products=LEFT.products.assign(title=LEFT.text + " never the first"))
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    vectors = vectorizer.fit_transform([*left.text, *RIGHT.text]).toarray()
    ours, theirs = (
        (own + shop.adjacency @ own) / np.sqrt(shop.degrees + 1)[:, None]
        for own, shop in ((vectors[: len(LEFT)], LEFT), (vectors[len(LEFT) :], RIGHT))
    )
    scores, links = ours @ theirs.T, Smoothed().choose(left, RIGHT)
    cells = LEFT.rows_of(links["left_id"]), RIGHT.rows_of(links["right_id"])
    np.testing.assert_allclose(links["score"], scores[cells], rtol=1e-5)
    np.testing.assert_allclose(links["score"], -np.sort(-scores, None)[: len(links)], rtol=1e-5)


@given(seed=st.integers(0, 99), count=st.integers(1, 900), skew=st.sampled_from([0, 5]))
def test_the_best_overall_are_found_though_a_few_rows_hold_them_all(seed, count, skew):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(5, 150)) + skew * rng.normal(size=(5, 1))
    found = best(leading_pairs(scores.__getitem__, scores.shape, count, top=3), count)
    assert list(found.scores) == list(-np.sort(-scores, None)[:count])


def test_a_concept_space_is_shared_only_where_it_is_the_same():
    changes = {"concepts": 3, "steps": 2, "teleport": 0.5, "links_per_product": 5}
    changes |= {name: not value for name, value in RandomMap() if isinstance(value, bool)}
    RandomMap().concept_vectors(LEFT)[:] = 0
    for name, value in changes.items():
        method = RandomMap(**{name: value})
        np.testing.assert_equal(method.concept_vectors(LEFT), method.concept_vectors(replace(LEFT)))
