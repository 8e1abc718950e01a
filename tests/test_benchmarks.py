"""The benchmarks' own measures, on made-up cases with known answers."""

import runpy
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

import shelfbridge
from benchmarks import link_accuracy
from benchmarks.baselines import character_matches, smoothed_links
from benchmarks.generated import generated_shop
from benchmarks.matching import LabelledShops, summary
from tests.support.places import ROOT


@pytest.fixture(scope="module")
def shop():
    return generated_shop(240, seed=0)


@pytest.fixture(scope="module")
def partition(shop):
    return link_accuracy.category_partitions(shop, seed=1)[0]


@pytest.mark.parametrize(
    "name", ["ablation", "commands", "gaps", "history", "link_speed", "methods", "rankers"]
)
def test_a_benchmark_that_is_too_slow_to_run_here_still_imports(name):
    assert runpy.run_path(str(ROOT / f"benchmarks/{name}.py"))["__doc__"]


def test_link_accuracy_agrees_with_the_experiment(shop, partition):
    link = partial(link_accuracy.linker("bridge", ranker=None), seed=1)
    measured = link_accuracy.pooled_metrics([link(partition.left, partition.right)], [partition])
    table = shelfbridge.experiment(shop.to_frame(), methods=["bridge"], seed=1, seeds=1, jobs=1)
    assert measured["f1"] > 0
    assert measured.to_dict() == pytest.approx(table.loc[0, measured.index].to_dict())


def test_ndcg_equals_scikit_learns(partition):
    ranked = smoothed_links(partition.left, partition.right, top=10)
    scores = link_accuracy.as_matrix(ranked, -np.arange(-len(ranked), 0), partition).toarray()
    lost = partition.lost.toarray()
    expected = ndcg_score(lost[lost.any(axis=1)], scores[lost.any(axis=1)], k=10)
    assert link_accuracy.ndcg(ranked, partition).mean() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("withhold", "linked"), [("none", [1, 1]), ("right", [1, 0]), ("both", [0, 0])]
)
def test_withheld_links_do_not_reach_the_method(partition, withhold, linked):
    sides = link_accuracy.visible_sides(partition, withhold)
    assert [side.to_frame()["related"].map(len).any() for side in sides] == linked


def test_a_third_of_the_matches_stay_and_identical_titles_score_perfectly(shop):
    left = shop.products[:30]
    right = left.assign(id="r" + left["id"])
    matches = pd.DataFrame({"left_id": left["id"], "right_id": right["id"]})
    shops = LabelledShops(left, right, matches).partly_overlapping(seed=0)
    assert (len(shops.left), len(shops.right), len(shops.matches)) == (20, 20, 10)
    counts = pd.DataFrame([shops.count(character_matches(shops.left, shops.right))])
    assert summary(counts) == "ranks first 1.000  precision 1.000  recall 1.000  F1 1.000"
