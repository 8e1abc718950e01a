"""The searches that spare comparing every product with every other."""

from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.generated import generated_shop
from recsys.assortment import knn
from recsys.core import similarity
from recsys.core.corpus import Corpus
from recsys.core.neighbors import IVFIndex, bisecting_kmeans, sparse_neighbors
from recsys.core.similarity import normalize
from recsys.core.topk import top_cells, top_indices
from recsys.evaluation.partition import partition_by_brand
from recsys.methods.bridge import Bridge


@given(seed=st.integers(0, 999), ours=st.integers(1, 20), theirs=st.integers(1, 20))
def test_a_sparse_search_that_may_read_everything_holds_each_best_match(seed, ours, theirs):
    vectors = sparse.random_array((ours + theirs, 12), density=0.3, rng=seed, format="csr")
    left, right = vectors[:ours], vectors[ours:]
    exact = (left @ right.T).toarray()
    listed = exact * (sparse_neighbors(left, right, 1, max_postings=999).toarray() > 0)
    for axis in (0, 1):
        np.testing.assert_array_equal(listed.max(axis), exact.max(axis))


def test_a_sparse_search_reads_the_rarest_terms_first():
    common_and_rare = sparse.csr_array([[9.0, 1.0]])
    offered = sparse.csr_array([[9.0, 0.0]] * 5 + [[0.0, 1.0]])
    assert sparse_neighbors(common_and_rare, offered, 1, max_postings=1)[0, 5] == 2


def test_an_ivf_index_finds_a_groups_own_kind():
    rng = np.random.default_rng(0)
    kinds = np.arange(4000) // 100
    vectors = normalize(rng.normal(size=(40, 32))[kinds] + 0.1 * rng.normal(size=(4000, 32)))
    queries = np.arange(700, 720)
    found = IVFIndex(vectors, np.arange(4000), cell_size=32).probe(queries, 200)
    assert set(found) >= set(range(700, 800))


def test_tiles_keep_links_together_in_a_shop_with_more_kinds_than_topics():
    cut = partition_by_brand(generated_shop(30_000, seed=3), np.random.default_rng(0))
    size = len(cut.left)
    ours, theirs = cut.lost.nonzero()
    together = np.zeros(len(ours), bool)
    for tile in Bridge(tile_size=1000).tiles(Corpus.of([cut.left, cut.right], None), size, 40):
        together |= np.isin(ours, tile.rows) & np.isin(theirs + size, tile.rows)
    assert together.mean() > 0.85


@given(seed=st.integers(0, 999), k=st.integers(1, 9))
def test_the_top_cells_of_a_row_are_its_top_indices_despite_ties(seed, k):
    scores = np.random.default_rng(seed).integers(3, size=(5, 7)).astype(float)
    rows, columns = top_cells(scores, k)
    for row in range(5):
        assert list(columns[rows == row]) == sorted(top_indices(scores[row], k))


@given(seed=st.integers(0, 999), distinct=st.integers(1, 40))
def test_bisecting_keeps_each_member_once_in_clusters_of_bounded_size(seed, distinct):
    rng = np.random.default_rng(seed)
    vectors = rng.standard_normal((distinct, 3), np.float32)[rng.integers(distinct, size=40)]
    clusters = bisecting_kmeans(vectors, np.arange(40), 12)
    assert sorted(np.concatenate(clusters)) == list(range(40))
    assert max(map(len, clusters)) <= 12


@given(seed=st.integers(0, 999), rows=st.integers(0, 30), block=st.integers(1, 50))
def test_inner_products_are_the_matrix_product_in_blocks_of_any_size(seed, rows, block):
    vectors = sparse.random_array((200, 300), density=0.02, rng=seed, format="csr", dtype="f4")
    with patch.object(similarity, "_BLOCK_TERMS", block):
        found = similarity.InnerProducts(vectors, vectors)(np.arange(rows), np.arange(50, 200))
    np.testing.assert_allclose(found, (vectors[:rows] @ vectors[50:].T).toarray(), atol=1e-6)


def test_large_shops_get_nearly_their_exact_neighbours(monkeypatch):
    cut = partition_by_brand(generated_shop(2000, seed=3), np.random.default_rng(0))
    corpus = Corpus.of([cut.left, cut.right], None)
    exact = knn.Neighbors.of_both(corpus, len(cut.left))
    monkeypatch.setattr(knn, "_SEARCH", knn.NeighborSearch(max_exact=0, batch_size=50, probed=150))
    for found, best in zip(knn.Neighbors.of_both(corpus, len(cut.left)), exact, strict=True):
        for ours, right in ((found.within, best.within), (found.across, best.across)):
            assert (ours.rows == right.rows).mean() > 0.95
            assert np.diff(np.sort(ours.rows)).all()
