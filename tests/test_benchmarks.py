"""The benchmarks' own measures, on made-up cases with known answers."""

import runpy
from functools import partial

import pandas as pd
import pytest

import shelfbridge
from benchmarks import link_accuracy
from benchmarks.generated import generated_shop
from benchmarks.matcher_training import LabelledShops
from benchmarks.matching import accuracy
from tests.support.places import ROOT


@pytest.fixture(scope="module")
def shop():
    return generated_shop(240, seed=0)


@pytest.fixture(scope="module")
def partition(shop):
    return link_accuracy.category_partitions(shop, seed=1)[0]


@pytest.mark.parametrize(
    "name",
    [
        "ablation",
        "commands",
        "evaluation",
        "false_gaps",
        "gaps",
        "mix_speed",
        "openings",
        "orders_speed",
        "history",
        "link_kinds",
        "link_orders",
        "link_speed",
        "methods",
        "rankers",
    ],
)
def test_a_benchmark_that_is_too_slow_to_run_here_still_imports(name):
    assert runpy.run_path(str(ROOT / f"benchmarks/{name}.py"))["__doc__"]


@pytest.mark.parametrize("method", ["bridge", "smoothed"])
def test_link_accuracy_agrees_with_the_experiment(shop, partition, method):
    link = partial(link_accuracy.linker(method, ranker=None), seed=1)
    measured = link_accuracy.evaluate(link, [partition])
    table = shelfbridge.experiment(shop.to_frame(), methods=method, seed=1, seeds=1, jobs=1)
    assert (measured[["f1", "ndcg", "ndcg_directed"]] > 0).all()
    assert measured.to_dict() == pytest.approx(table.loc[0, measured.index].to_dict())


@pytest.mark.parametrize(
    ("withhold", "linked"), [("none", [1, 1]), ("right", [1, 0]), ("both", [0, 0])]
)
def test_withheld_links_do_not_reach_the_method(partition, withhold, linked):
    sides = link_accuracy.visible_sides(partition, withhold)
    assert [side.to_frame()["related"].map(len).any() for side in sides] == linked


def test_a_third_of_the_true_pairs_stay_and_f1_counts_both_kinds_of_error():
    whole = LabelledShops.made_up(90, seed=0)
    shops = whole.partly_overlapping(seed=0)
    lost = len(whole.same) - len(shops.same)
    assert len(shops.left) + len(shops.right) == 180 - lost
    assert set(shops.same["left_id"]) <= set(shops.left.ids)
    found = pd.concat([shops.same[:2], shops.same[:2].assign(right_id="none")])
    assert accuracy([found], [shops.same[:4]]) == {"F1": 0.5, "precision": 0.5}
