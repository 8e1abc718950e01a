"""What every registered recommender promises."""

import tracemalloc
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from recsys.methods import RECOMMENDERS
from tests.support.catalogues import awkward_catalogues, catalogue, random_catalogue


@pytest.fixture(params=RECOMMENDERS, scope="module")
def method(request):
    return RECOMMENDERS[request.param]()


def assert_links_between(links, left, right):
    assert list(links.columns[:3]) == ["left_id", "right_id", "score"]
    assert links["left_id"].isin(left.ids).all()
    assert links["right_id"].isin(right.ids).all()
    assert not links.duplicated(["left_id", "right_id"]).any()
    assert np.isfinite(links["score"]).all()


@settings(max_examples=12)
@given(left=awkward_catalogues(), right=awkward_catalogues(), top=st.integers(1, 20))
def test_rank_gives_every_left_product_its_top_in_order(method, left, right, top):
    ranked = method.rank(left, right, top)
    assert_links_between(ranked, left, right)
    by_product = ranked.groupby("left_id")["score"]
    assert by_product.size().to_dict() == dict.fromkeys(left.ids, min(top, len(right)))
    assert by_product.is_monotonic_decreasing.all()


@settings(max_examples=12)
@given(left=awkward_catalogues(), right=awkward_catalogues())
def test_choose_gives_each_pair_once_best_first(method, left, right):
    links = method.choose(left, right)
    assert_links_between(links, left, right)
    assert links["score"].is_monotonic_decreasing


def test_one_scoring_gives_the_links_and_the_ranking_of_two(method):
    left, right = random_catalogue(40, seed=1), random_catalogue(30, seed=2)
    apart = method.choose(left, right), method.rank(left, right, 10)
    for found, expected in zip(method.choose_and_rank(left, right, 10), apart, strict=True):
        pd.testing.assert_frame_equal(found.iloc[:, :3], expected.iloc[:, :3])


@pytest.mark.parametrize(
    "neighbours",
    [lambda n: [n ^ 1], lambda n: [0], lambda n: range(80), lambda n: [(n + 1) % 80]],
    ids=["pairs", "star", "clique", "ring"],
)
def test_graphs_with_repeated_singular_values_give_the_same_links_twice(method, neighbours):
    shop = catalogue(
        *(
            {"id": n, "title": f"w{n % 7} w{n % 9}", "related": list(neighbours(n))}
            for n in range(80)
        )
    )
    links = method.choose(shop, shop)
    assert_links_between(links, shop, shop)
    again = replace(shop)  # nothing of the first run is kept for it
    pd.testing.assert_frame_equal(links, method.choose(again, again), check_exact=True)


@cache
def _made_once(size):
    return random_catalogue(size, seed=1), random_catalogue(size - 20, seed=2)


def two_shops(size):
    """With nothing kept from an earlier run."""
    return map(replace, _made_once(size))


def test_same_input_gives_the_same_bytes(method):
    def links():
        return method.choose(*two_shops(120)).to_csv()

    assert links() == links()


def test_no_matrix_of_all_pairs_is_held(method, monkeypatch):
    monkeypatch.setattr("recsys.core.neighbors.BLOCK_CELLS", 20_000)

    if "tile_size" in type(method).model_fields:
        method = method.model_copy(update={"tile_size": 600, "cuts": 0, "candidates": 5})

    def peak(size):
        left, right = two_shops(size)
        tracemalloc.start()
        method.rank(left, right, top=3)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak_bytes

    method.rank(*two_shops(120), top=3)  # the first run also imports
    assert peak(2000) < 5.5 * peak(500)


def test_parameters_are_frozen_and_described(method):
    with pytest.raises(ValidationError):
        method.seed = 1
    assert all(field.description for field in type(method).model_fields.values())
