import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.evaluation.experiment import METHODS
from recsys.evaluation.metrics import METRICS
from shelfbridge.defaults import cache_folder
from shelfbridge.demo.macys_site import site_pages
from shelfbridge.demo.products import made_up_products
from shelfbridge.demo.server import serving, static_site
from tests.support.commands import run, succeeds
from tests.support.places import real_data

PRODUCTS = made_up_products(per_category=70)
SHOP = Catalogue.from_products("demo", PRODUCTS).to_frame()
TOPS = SHOP[SHOP["title"].str.endswith("Top")]


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def test_crawl_build_experiment():
    with serving(static_site(site_pages(PRODUCTS))) as url:
        succeeds("crawl", "macys", "--base-url", url, "--delay", 0, "--shop", "demo")
    only_on_the_site = ["url", "listing_rank"]
    pd.testing.assert_frame_equal(
        shelfbridge.export("demo").drop(columns=only_on_the_site),
        SHOP.drop(columns=only_on_the_site),
    )

    succeeds("build", "demo", "--out", "graphs", "--min-products", 70)
    options = ["--seeds", 2, "--set", "cuts=0", "--note", "Made up."]
    succeeds("experiment", "graphs", "--out", "results", *options)
    table = pd.read_csv("results/table.csv", index_col="method")
    assert list(table.index) == list(METHODS)
    assert list(table.columns[: len(METRICS)]) == METRICS
    assert (
        table.loc["one-model", "f1"] > table.loc["neighborhood", "f1"] > table.loc["random", "f1"]
    )
    assert len(pd.read_csv("results/categories.csv")) == 5 * len(METHODS)
    page = Path("results/table.md").read_text()
    assert "**Made up.**" in page
    assert "| latent | .036 | .060 | .045 | .174 | .228 | .197 |" in page
    for figure in ("concepts", "popularity", "two_metrics", "calibration"):
        assert Path(f"results/{figure}.png").read_bytes().startswith(b"\x89PNG")


def test_the_same_seed_gives_the_same_bytes_and_the_record_says_how():
    shelfbridge.export(TOPS, out="shop.csv")
    options = ["--min-products", 10, "--seeds", 1, "--set", "beta=0.5", "--set", "latent.beta=1"]
    options += ["--set", "cuts=1", "--jobs", 1]
    succeeds("experiment", "shop.csv", "--out", "first", *options)
    run("shelfbridge", "experiment", "shop.csv", "--out", "second", *options, check=True)
    record = manifest("first")
    assert record == manifest("second")
    assert record["source_sha256"] == hashlib.sha256(Path("shop.csv").read_bytes()).hexdigest()
    assert (record["methods"]["content"]["beta"], record["methods"]["latent"]["beta"]) == (0.5, 1)
    assert record["versions"]["pandas"] == pd.__version__


def test_a_tiny_shop_without_text_and_with_hostile_names_gets_a_whole_result():
    name = "<img src=x> $\\oops$ | [a](b) 服"
    shop = pd.DataFrame({"id": ["a", "b"], "title": "", "brand": ["A", "B"], "related": ["b", "a"]})
    table = shelfbridge.experiment(
        shop.assign(categories=[[name]] * 2), out="r", min_products=2, jobs=1
    )
    assert table.set_index("method").drop("one-model").notna().all(axis=None)
    assert "### \\<img src=x > \\$" in Path("r/table.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"brand": "Alder"}, "fewer than 2 brands"),
        ({"related": "", "related_kinds": ""}, "no links between its products"),
        (
            {
                "brand": ["A"] * 69 + ["B"],
                "related": [TOPS["id"].iloc[0]] * 69 + [""],
                "related_kinds": "",
            },
            "joins two brands",
        ),
    ],
)
def test_a_shop_that_allows_no_experiment_says_why(change, cause, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SHELFBRIDGE_CACHE", str(tmp_path_factory.mktemp("cache")))
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.experiment(TOPS.assign(**change), out="results", min_products=10, seeds=1)
    assert not list(Path().iterdir())
    assert not list(cache_folder().iterdir())


def test_results_never_replace_the_dataset_they_come_from():
    shelfbridge.build(TOPS, out="graphs", min_products=10)
    with pytest.raises(shelfbridge.InputError, match="not part of a Shelfbridge experiment"):
        shelfbridge.experiment("graphs", out="graphs")


def test_on_real_books_the_papers_order_holds():
    methods = ["latent", "neighborhood", "content"]
    table = shelfbridge.experiment(
        real_data("graphs/books.jsonl.gz"), methods=methods, seeds=1, jobs=1
    )
    assert list(table.sort_values("f1_2", ascending=False)["method"]) == methods
