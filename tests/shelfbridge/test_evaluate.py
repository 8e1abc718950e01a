"""Scoring predictions that were made elsewhere, on a made-up shop."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shelfbridge
from dataset.io.writing import write_table
from recsys.evaluation.metrics import METRICS
from tests.support.catalogues import random_catalogue

SHOP = pd.concat(
    random_catalogue(40, seed, prefix=prefix).to_frame().assign(categories=[[name]] * 40)
    for seed, (name, prefix) in enumerate([("=Hats", "00"), ("2024", "10")])
)
GRAPHS = shelfbridge.load_graphs(SHOP, min_products=10)
CUTS = [shelfbridge.partition(graph, seed) for graph in GRAPHS.values() for seed in (0, 1)]
CUT = CUTS[0]


def lost_links(cut):
    rows, columns = cut.lost.nonzero()
    ids = {"left_id": cut.left.ids.array[rows], "right_id": cut.right.ids.array[columns]}
    return pd.DataFrame(ids).assign(score=1.0)


LINKS = lost_links(CUT)


def scores(links, cuts=CUT, **options):
    return shelfbridge.evaluate(links, cuts, **options).iloc[0]


def test_an_experiments_saved_links_give_its_table_from_a_frame_or_file():
    options = {"methods": ["smoothed", "random", "one-model"], "seeds": 2, "jobs": 1}
    table = shelfbridge.experiment(SHOP, out="results", min_products=10, **options)
    links, rankings = (pd.read_parquet(f"results/{n}.parquet") for n in ("links", "rankings"))
    assert links["correct"].sum() == pd.read_csv("results/counts.csv")["correct"].sum()
    pd.testing.assert_frame_equal(shelfbridge.evaluate(links, CUTS, rankings=rankings), table)
    for name in ("links.csv", "links.jsonl"):
        write_table(links, Path(name))
        again = shelfbridge.evaluate(name, CUTS, rankings="results/rankings.parquet")
        pd.testing.assert_frame_equal(again, table)


def test_the_partitions_are_those_that_build_writes():
    shelfbridge.build(SHOP, out="graphs", min_products=10, partitions=2)
    cut = shelfbridge.partition(shelfbridge.load_graphs("graphs")["2024"], seed=1)
    written = pd.read_parquet(next(Path("graphs").glob("*2024/partitions.parquet")))
    assert list(written.query("seed == 1 and side == 'left'")["id"]) == list(cut.left.ids)


def test_a_side_is_a_source_without_the_lost_links():
    shelfbridge.export(CUT.left, out="left.csv")
    assert set(shelfbridge.export("left.csv")["related"].explode().dropna()) <= set(CUT.left.ids)
    links = shelfbridge.link("left.csv", CUT.right, method="smoothed")
    table = shelfbridge.experiment(CUT.whole, methods="smoothed", seeds=1, min_products=10)
    assert scores(links)["f1"] == table["f1"].item() > 0
    with pytest.raises(shelfbridge.InputError, match="of 2024"):  # it keeps its name
        shelfbridge.load_graphs(CUT.whole)


@pytest.mark.parametrize(
    "form",
    [lost_links, lambda cut: lost_links(cut).drop(columns="score"), lambda cut: cut.lost.toarray()],
)
def test_the_lost_links_are_all_right(form):
    found = scores([form(cut) for cut in CUTS], CUTS)
    assert (found["precision"], found["ndcg"]) == pytest.approx((1, 1))


def test_rows_that_are_not_chosen_are_only_ranked():
    links = LINKS.assign(chosen=LINKS.index < 3, score=-1e-7 * LINKS.index)
    links.to_csv("commas.csv", index=False)
    links.to_csv("semicolons.csv", index=False, sep=";", decimal=",")
    for given in (links, "commas.csv", "semicolons.csv"):
        found = scores(given)
        assert (found["recall"], found["ndcg"]) == pytest.approx((3 / len(LINKS), 1))


def test_a_partition_without_links_is_all_missed_and_said_to_be(caplog):
    found = scores(LINKS.assign(category=CUT.category), CUTS[::2])
    assert found["recall"] == pytest.approx(len(LINKS) / sum(c.lost.nnz for c in CUTS[::2]))
    assert "no links for 1 of 2 partitions" in caplog.text
    assert not scores(LINKS[:0])[METRICS].any()


@pytest.mark.parametrize(
    ("links", "cuts", "cause"),
    [
        (LINKS.assign(left_id=LINKS["right_id"]), CUT, "left_id '10.*of the other side"),
        (LINKS, CUTS[1], "with seed 1: .* of the other side"),
        (LINKS.assign(right_id="nothing"), CUT, "'nothing' is no product's id"),
        (LINKS.assign(left_id=0), CUT, "not row numbers"),
        (LINKS.assign(left_id=None), CUT, "a left_id is missing"),
        (pd.concat([LINKS, LINKS[:1]]), CUT, "more than once"),
        (LINKS.assign(score=np.nan), CUT, r"the pair \('10\d+', '10\d+'\) has no score"),
        (LINKS.assign(score=-np.inf), CUT, "NaN or infinite"),
        (LINKS.assign(score="high"), CUT, "not a number"),
        (LINKS.rename(columns={"score": "p"}), CUT, "needs one column named score"),
        (LINKS.rename(columns={"left_id": "a"}), CUT, "needs one column named left_id"),
        (LINKS.assign(chosen="yes"), CUT, "True or False"),
        (LINKS, CUTS[:2], "need a seed column"),
        (LINKS.assign(seed=None), CUT, "a link has no seed"),
        (LINKS.assign(seed=7), CUT, "with seed 7, but no partition"),
        ([LINKS], CUTS, "4 partitions, and links for 1"),
        ([("a", "b")], CUT, "as a DataFrame or file"),
        (np.ones((2, 3)), CUT, "left by right is"),
        (CUT, LINKS, "the links, and then"),
        (LINKS, [CUT, CUT], "the same category and seed"),
        (LINKS, CUTS[:3], "give each the same seeds"),
    ],
)
def test_a_mistake_is_named(links, cuts, cause):
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.evaluate(links, cuts)


def test_other_mistakes_are_named():
    LINKS.rename(columns={"score": "p"}).to_csv("links.csv", index=False)
    with pytest.raises(shelfbridge.InputError, match="has no 'score' column"):
        shelfbridge.evaluate("links.csv", CUT)
    with pytest.raises(shelfbridge.InputError, match="only one of the links and the rankings"):
        shelfbridge.evaluate(LINKS.assign(method="mine"), CUT, rankings=LINKS)
    with pytest.raises(shelfbridge.InputError, match="one value of load_graphs, not a dict"):
        shelfbridge.partition(GRAPHS)
