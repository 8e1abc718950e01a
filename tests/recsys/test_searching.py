"""The searches that spare comparing every product with every other."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.generated import generated_shop
from recsys.core.shortlist import shortlist
from recsys.core.vectors import unit_rows
from recsys.evaluation.partition import partition_by_brand
from recsys.methods.bridge.corpus import Corpus
from recsys.methods.bridge.places import Region
from recsys.methods.bridge.tiling import plan_tiles


@given(seed=st.integers(0, 999), ours=st.integers(1, 20), theirs=st.integers(1, 20))
def test_a_shortlist_that_may_read_everything_holds_each_best_match(seed, ours, theirs):
    vectors = sparse.random_array((ours + theirs, 12), density=0.3, rng=seed, format="csr")
    left, right = vectors[:ours], vectors[ours:]
    exact = (left @ right.T).toarray()
    listed = exact * (shortlist(left, right, 1, texts_read=999).toarray() > 0)
    for axis in (0, 1):
        np.testing.assert_array_equal(listed.max(axis), exact.max(axis))


def test_a_shortlist_reads_the_rarest_terms_first():
    common_and_rare = sparse.csr_array([[9.0, 1.0]])
    offered = sparse.csr_array([[9.0, 0.0]] * 5 + [[0.0, 1.0]])
    assert shortlist(common_and_rare, offered, 1, texts_read=1)[0, 5] == 2


def test_a_region_finds_a_groups_own_kind():
    rng = np.random.default_rng(0)
    kinds = np.arange(4000) // 100
    places = unit_rows(rng.normal(size=(40, 32))[kinds] + 0.1 * rng.normal(size=(4000, 32)))
    seekers = np.arange(700, 720)
    found = Region(places, np.arange(4000)).closest(seekers, 80, apart_from=seekers)
    assert list(found) == list(range(720, 800))


def test_tiles_keep_links_together_in_a_shop_with_more_kinds_than_topics():
    cut = partition_by_brand(generated_shop(30_000, seed=3), np.random.default_rng(0))
    size = len(cut.left)
    ours, theirs = cut.lost.nonzero()
    together = np.zeros(len(ours), bool)
    for plan in plan_tiles(Corpus.of([cut.left, cut.right], None), size, 1000, 40):
        together |= np.isin(ours, plan.rows) & np.isin(theirs + size, plan.rows)
    assert together.mean() > 0.85
