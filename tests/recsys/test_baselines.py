import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from recsys.core.neighbors import exact_neighbors
from recsys.methods.baselines import Popularity, Random, RandomMap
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
