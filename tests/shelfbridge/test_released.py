"""What users stored with the first release still opens. See fixtures/released/README.md."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.evaluation.partition import partition_by_brand
from shelfbridge.demo.products import made_up_products
from tests.support.places import ROOT

STORE = "store.sqlite"
AS_RELEASED = {"seeds": 1, "methods": ["content", "neighborhood"]}


@pytest.fixture(autouse=True)
def copies():
    """Opening a store migrates it."""
    shutil.copytree(ROOT / "fixtures" / "released", ".", dirs_exist_ok=True)


def products(shop):
    return shelfbridge.export(shop, db=STORE).set_index("id")


def links(**options):
    return shelfbridge.link("ours", "theirs", top=2, db=STORE, **options).set_index(
        ["left_id", "right_id"]
    )


def test_the_store_keeps_every_field():
    ours = products("ours")
    shirt = {
        "title": "Linen Shirt",
        "description": "A crème linen shirt.",
        "brand": "Aldermere",
        "price": 40,
        "currency": "GBP",
        "sku": "SH-1",
        "gtin": "4006381333931",
        "model": "L100",
        "url": "https://ours.example/a1",
        "image": "https://ours.example/a1.jpg",
        "rating": 4.5,
        "review_count": 12,
        "listing_rank": 1,
    }
    assert ours.loc["a1", list(shirt)].to_dict() == shirt
    assert list(ours.loc["a1", "categories"]) == ["Men > Shirts", "Sale"]
    assert list(ours.index) == ["a1", "a2", "a3", "a4", "a6"]
    assert ours["price"].dropna().to_dict() == {"a1": 40, "a2": 29.5, "a3": 120, "a4": 80}
    assert ours["available"].dropna().to_dict() == {"a1": True, "a2": True, "a3": False, "a6": True}
    prices = {"101": 38, "102": 45, "103": 99, "104": 150, "106": 20}
    assert products("theirs")["price"].to_dict() == prices


def test_the_store_keeps_its_runs_and_what_they_changed():
    status = shelfbridge.status(db=STORE).set_index("shop")
    assert status["products"].to_dict() == {"ours": 5, "theirs": 5, "unfinished": 5}
    assert status["links"].to_dict() == {"ours": 17, "theirs": 5, "unfinished": 5}
    assert status.loc["ours", "last_run"] == "import second.csv"
    assert list(status["outcome"]) == ["finished", "finished", "stopped at the limit of 9 pages"]

    changes = shelfbridge.status(changes=True, db=STORE)
    rows = changes[["shop", "id", "change", "old_price", "new_price"]].fillna(0)
    assert set(rows.itertuples(index=False, name=None)) == {
        ("ours", "a6", "new", 0, 0),
        ("ours", "a5", "dropped", 25, 0),
        ("ours", "a2", "repriced", 35, 29.5),
        ("theirs", "106", "new", 0, 20),
        ("theirs", "105", "dropped", 30, 0),
        ("theirs", "103", "repriced", 110, 99),
    }


def test_computed_links_still_outlast_an_import():
    def links_of_the_coat():
        coat = products("ours").loc["a4"]
        return set(zip(coat["related"], coat["related_kinds"], strict=True))

    computed = {("a6", "also_bought"), ("a3", "also_bought")}
    assert links_of_the_coat() == computed | {("a3", "also_shopped"), ("z9", "also_shopped")}
    update = pd.DataFrame({"id": ["a4"], "title": "Rain Coat", "related": "a1"})
    shelfbridge.import_catalogues(update, shop="ours", db=STORE)
    assert links_of_the_coat() == computed | {("a1", "also_shopped")}


def test_the_dataset_gives_the_results_in_the_experiment_folder_and_replaces_them():
    released = pd.read_csv("experiment/table.csv")
    assert list(released["recall"]) == [0.4, 0.4]
    table = shelfbridge.experiment("dataset", out="experiment", note="Again.", **AS_RELEASED)
    pd.testing.assert_frame_equal(table[released.columns], released, check_dtype=False)
    assert "Again." in Path("experiment/table.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("table", ["related.csv", "related.parquet"])
def test_the_related_table_suggests(table):
    suggested = shelfbridge.suggest(basket=["a3"], table=table, top=2)
    assert list(suggested["item"]) == ["a6", "a4"]
    assert list(suggested["score"]) == pytest.approx([0.881, 0.446], abs=1e-3)


def test_the_ranker_scores():
    as_released = {"prior_degree": 4.8, "ranker_weight": 0.32, "heuristic_weight": 2.08}
    score = links(ranker="ranker.npz", parameters=as_released)["score"]["a6", "104"]
    assert score == pytest.approx(0.817, abs=0.1)  # five of its features were since merged
    assert score > links(parameters=as_released)["score"]["a6", "104"] + 0.1


def test_a_ranker_of_format_2_scores_and_is_fine_tuned():
    cut = partition_by_brand(
        Catalogue.from_products("made up", made_up_products(per_category=60)),
        np.random.default_rng(0),
    )
    for cuts, as_released in ((0, 0.510), (2, 0.543)):
        found = shelfbridge.link(
            cut.left, cut.right, ranker="ranker-format-2.npz", parameters={"cuts": cuts}
        )
        assert shelfbridge.evaluate(found, cut)["f1"].item() > as_released - 0.02


def test_the_corrections_apply():
    corrected = links(feedback="corrections.csv")
    assert ("a1", "101") in links().index
    assert ("a1", "101") not in corrected.index
    assert corrected["score"]["a1", "102"] == 1
