"""What every score must do, and what the two defaults add."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.made_up_orders import camera_shop
from recsys.purchases.kernels import matmul
from recsys.purchases.kernels.matmul import propagate, top_k_product
from recsys.purchases.kernels.selection import select_top
from recsys.purchases.related_items import ItemToItem
from recsys.purchases.scores import SCORES
from shelfbridge import related
from shelfbridge.api.orders import load_orders
from tests.support.orders import background, histories, ranking


@pytest.mark.parametrize("score", SCORES)
def test_a_planted_pair_is_found_whatever_the_order_of_the_rows(score):
    orders = camera_shop(800)
    table = related(orders, score=score, top=3)
    assert "battery 4" in ranking(table, "camera 4")
    assert (table["item"] != table["related_item"]).all()
    assert table.groupby("item")["score"].is_monotonic_decreasing.all()
    shuffled = related(orders.sample(frac=1, random_state=0), score=score, top=3)
    pd.testing.assert_frame_equal(table, shuffled)


@given(
    st.lists(
        st.tuples(st.sampled_from("abcde"), st.sampled_from("ABCDEF"), st.integers(0, 3)),
        min_size=1,
        max_size=25,
    ),
    st.sampled_from(["blend", "regression"]),
)
def test_the_smallest_shops_get_sound_tables(rows, score):
    orders = load_orders(pd.DataFrame(rows, columns=["customer", "item", "time"]))
    table = ItemToItem(SCORES[score](trend=1, order=1), relation="all").table(orders, 3)
    assert (table["score"] > 0).all()
    assert np.isfinite(table["score"]).all()
    assert not table.duplicated(["item", "related_item"]).any()


@pytest.mark.parametrize("score", ["blend", "regression"])
def test_separate_groups_stay_separate(score):
    table = related(histories(*["a b"] * 3, *["c d e"] * 4, "f"), score=score)
    assert ranking(table, "a") == ["b"]
    assert sorted(ranking(table, "c")) == ["d", "e"]
    assert ranking(table, "f") == []


def test_a_coincidence_tops_chi_square_but_not_the_default():
    popular = [f"{history} rain" for history in background(120)[::3]]
    orders = histories(*["tent rain"] * 4, "tent oddity", "rare rarer", *popular, *background())
    assert ranking(related(orders, score="chi-square"), "tent")[0] == "oddity"
    table = related(orders)
    assert ranking(table, "tent")[0] == "rain"
    assert table.loc[table["item"] == "rare", "score"].max() < table["score"].median()


def test_the_default_relates_items_that_nobody_bought_together():
    table = related(camera_shop()).set_index(["item", "related_item"])
    assert table.loc[("camera 0", "camera 2"), "observed"] == 0


def test_regression_is_the_ridge_solution():
    rng = np.random.default_rng(0)
    bought = np.array([rng.permutation(10) < 4 for _ in range(200)])
    customer, item = bought.nonzero()
    table = related(pd.DataFrame({"customer": customer, "item": item}), score="regression")
    together = bought.T.astype(float) @ bought * 4**-0.25
    ridge = np.linalg.eigvalsh(together)[-2]
    exact = together @ np.linalg.inv(together + ridge * np.eye(10))
    wanted = exact[table["item"].astype(int), table["related_item"].astype(int)]
    assert len(table) == (exact > 0).sum() - 10
    assert table["score"].to_numpy() == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize(("rows", "columns"), [(1, 0), (7, 1), (150, 64), (100_000, 70)])
def test_propagate_is_the_matrix_product(rows, columns):
    rng = np.random.default_rng(rows)
    graph = sparse.csr_array(rng.random((rows, 30), np.float32) * (rng.random((rows, 30)) < 0.2))
    vectors = rng.random((30, columns), np.float32)
    np.testing.assert_allclose(propagate(graph, vectors), graph @ vectors, rtol=1e-5)


@pytest.mark.parametrize("batch", [1, 500, 100_000])
@pytest.mark.parametrize("rank", [0, 5])
def test_top_k_product_is_the_dense_product_where_the_sparse_one_has_entries(
    batch, rank, monkeypatch
):
    monkeypatch.setattr(matmul, "_BATCH_ENTRIES", batch)
    rng = np.random.default_rng(rank)
    first, second = (sparse.random_array((150, 150), density=0.03, rng=rng).tocsr() for _ in "ab")
    left, right = rng.standard_normal((2, 150, rank))
    product = (first @ second).toarray() * (1 - np.eye(150))
    scores = np.where(product > 0, product + left @ right.T, 0).clip(min=0)
    wanted = scores * (scores >= np.sort(scores)[:, [-4]])
    found = top_k_product(first, second, left, right, 4)
    np.testing.assert_allclose(found.toarray(), wanted, atol=1e-5)


@given(st.integers(0, 2_000), st.integers(1, 40), st.integers(2, 5_000))
def test_selection_is_a_sort_with_ties_by_column(size, top, distinct):
    rng = np.random.default_rng(size)
    scores = (rng.integers(-2, distinct, size) / 7).astype(np.float32)
    candidates = rng.permutation(size).astype(np.uint32)
    order = np.lexsort((candidates, -scores))[: min(top, (scores > 0).sum())]
    columns, best = np.empty(top, np.uint32), np.empty(top, np.float32)
    count = select_top(columns, best, candidates, scores, top)
    assert columns[:count].tolist() == candidates[order].tolist()
    assert best[:count].tolist() == scores[order].tolist()
