from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys.evaluation.experiment import METHODS, Experiment, predict
from recsys.evaluation.partition import Partition, partition_by_brand
from recsys.evaluation.summary import summarise
from tests.support.catalogues import awkward_catalogues, catalogue, random_catalogue


@given(shop=awkward_catalogues(), seed=st.integers(0, 9))
def test_a_partition_splits_no_brand_and_loses_no_edge(shop, seed):
    cut = partition_by_brand(shop, np.random.default_rng(seed))
    assert sorted([*cut.left.ids, *cut.right.ids]) == list(shop.ids)
    assert set(cut.left.brand_keys) & set(cut.right.brand_keys) <= {""}
    assert cut.left.adjacency.nnz + cut.right.adjacency.nnz + 2 * cut.lost.nnz == shop.adjacency.nnz
    largest_brand = max(shop.brand_keys[shop.brand_keys != ""].value_counts(), default=1)
    assert abs(len(cut.left) - len(cut.right)) <= largest_brand


@pytest.mark.parametrize("name", METHODS)
def test_only_one_model_notices_when_the_lost_links_change(name):
    shop = random_catalogue(200, seed=0, links=5)
    cut = partition_by_brand(shop, np.random.default_rng(0))
    source, target = shop.link_rows
    inside = cut.on_right[source] == cut.on_right[target]
    rng = np.random.default_rng(1)
    others = pd.DataFrame(
        {"source": rng.choice(cut.left.ids, 300), "target": rng.choice(cut.right.ids, 300)}
    ).assign(rank=1, kind="also_shopped")
    links = pd.concat([others, shop.links[inside]], ignore_index=True)
    rewired = Partition(replace(shop, links=links), cut.on_right)
    assert (rewired.lost != cut.lost).nnz > 300

    for before, after in ((cut.left, rewired.left), (cut.right, rewired.right)):
        pd.testing.assert_frame_equal(before.to_frame(), after.to_frame())
        assert list(before.links["rank"]) == list(after.links["rank"])
    method = METHODS[name]()
    for before, after in zip(predict(method, cut), predict(method, rewired), strict=True):
        assert before.equals(after) == (name != "one-model")


@settings(max_examples=12)
@given(shop=awkward_catalogues(), min_component=st.sampled_from([1, 3, 40]))
def test_every_score_is_a_share_however_awkward_the_shop(shop, min_component):
    methods = {name: method() for name, method in METHODS.items()}
    design = Experiment(methods, [0], min_component)
    table = summarise(design.counts([design.trial(shop, 0)]), ["method"])
    scores = table.set_index("method").to_numpy()
    assert ((scores >= 0) & (scores <= 1)).all()


def test_small_components_leave_the_task_only_on_request():
    shop = catalogue({"id": "a", "related": ["b", "c"]}, {"id": "b"}, {"id": "c"}, {"id": "alone"})
    assert len(Experiment({}, [0]).partition(shop, 0).whole) == 4
    assert list(Experiment({}, [0], min_component=3).partition(shop, 0).whole.ids) == [
        "a",
        "b",
        "c",
    ]
