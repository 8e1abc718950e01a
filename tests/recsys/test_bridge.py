from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dataset.catalogue import Catalogue
from dataset.io.catalogues import catalogue_from_frame
from recsys.core.corpus import Corpus
from recsys.evaluation.partition import partition_by_brand
from recsys.methods.bridge import Bridge
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.ranker import shipped_ranker
from recsys.methods.bridge.retrieval import best_cells
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.views import Views
from recsys.methods.content import Neighborhood
from shelfbridge.demo.products import made_up_products
from tests.support.catalogues import catalogue, random_catalogue

SHOP = Catalogue.from_products("made up", made_up_products(per_category=120))
CUT = partition_by_brand(SHOP, np.random.default_rng(0))


def hits(links):
    return CUT.lost[CUT.left.rows_of(links["left_id"]), CUT.right.rows_of(links["right_id"])]


def f1(method, left=CUT.left, right=CUT.right):
    links = method.choose(left, right)
    return 2 * hits(links).sum() / (len(links) + CUT.lost.nnz)


def without(shop, signal):
    if signal == "links":
        return replace(shop, links=shop.links[:0])
    return replace(shop, products=shop.products.assign(**{signal: ""}))


def features_of(shop, on_right):
    views = Views(Corpus.of([shop], None))
    sides = (Side(views, np.flatnonzero(side)) for side in (~on_right, on_right))
    return find_candidates(*sides, per_product=10)


def test_its_accuracy_holds_and_its_scores_are_probabilities():
    links = Bridge().choose(CUT.left, CUT.right)
    assert f1(Bridge()) > 0.405  # .418 to .423 over seeds; .370 without fine-tuning
    assert links["score"].mean() == pytest.approx(hits(links).mean(), rel=0.35)


@pytest.mark.parametrize("signal", ["links", "brand", "description"])
def test_it_is_no_worse_than_neighborhood_when_a_signal_is_missing(signal):
    shops = without(CUT.left, signal), without(CUT.right, signal)
    assert f1(Bridge(), *shops) >= f1(Neighborhood(), *shops)


def test_tiles_lose_little_and_need_no_category_names():
    renamed = CUT.right.products.assign(
        categories=CUT.right.products["categories"].shift(7).bfill()
    )
    right = replace(CUT.right, products=renamed)
    assert f1(Bridge(tile_size=450), right=right) > 0.8 * f1(Bridge(), right=right)


@pytest.mark.parametrize(("ours", "theirs"), [(20, 900), (900, 20), (500, 400)])
def test_every_product_is_in_the_core_of_one_tile_of_bounded_size(ours, theirs):
    corpus = Corpus.of([random_catalogue(ours, seed=1), random_catalogue(theirs, seed=2)], None)
    tiles = Bridge(tile_size=300).tiles(corpus, ours, min_margin=15)
    cores = np.concatenate([tile.rows[tile.in_core] for tile in tiles])
    assert sorted(cores) == list(range(ours + theirs))
    assert all(len(set(tile.rows)) == len(tile.rows) <= 300 for tile in tiles)
    assert all(len(side) >= 15 for tile in tiles for side in tile.sides)


def test_training_features_do_not_depend_on_the_labels():
    source, target = SHOP.link_rows
    inside_only = replace(SHOP, links=SHOP.links[CUT.on_right[source] == CUT.on_right[target]])
    found, blind = (features_of(shop, CUT.on_right) for shop in (SHOP, inside_only))
    np.testing.assert_equal(found.features, blind.features)
    np.testing.assert_equal(*(tuple(shipped_ranker().log_odds(each)) for each in (found, blind)))


def test_shops_with_nothing_in_common_get_no_links():
    assert Bridge().choose(CUT.left, random_catalogue(300, seed=1)).empty
    plays = catalogue(
        *({"id": title, "title": title} for title in ("Hamlet", "Macbeth", "Othello"))
    )
    assert Bridge().choose(random_catalogue(8, seed=1), plays).empty


def test_a_reason_names_words_neighbours_and_popularity():
    ours = catalogue(
        {"id": "tent", "title": "Alpine tent", "brand": "Firn"}, {"id": "mug", "title": "Tea mug"}
    )
    theirs = catalogue(
        {"id": "dome", "title": "Dome tents", "brand": "Moss"},
        {"id": "pegs", "title": "Steel pegs", "related": ["dome"]},
        *({"id": n, "title": f"Rope {n}", "related": ["pegs"]} for n in range(6)),
    )
    reasons = Bridge().rank(ours, theirs, top=8).set_index(["left_id", "right_id"])["reason"]
    assert reasons["tent", "dome"] == "both mention tent"
    assert reasons["tent", "pegs"] == (
        "they show it with “Dome tents”, which is like ours; popular in their shop, with 7 links"
    )
    assert (reasons != "").all()


def test_the_same_product_comes_first_and_is_marked():
    copied = CUT.left.to_frame().head(30).assign(id=lambda copy: "copy" + copy["id"])
    theirs = catalogue_from_frame("theirs", pd.concat([CUT.right.to_frame(), copied]))
    first = Bridge().rank(CUT.left, theirs, top=1).head(30)
    assert list(first["right_id"]) == list(copied["id"])
    assert (first["relation"] == "same").all()


def cameras_and_cards(shop, rng, count=60):
    """Made up: each camera's page shows three cards of its format, and no card shows a camera."""

    def product(kind, n, related=()):
        title = f"{kind} {('alpha', 'bravo', 'delta')[n % 3]} {shop}{n + 100 * ord(shop)}"
        return {
            "id": f"{kind} {n}",
            "title": title,
            "brand": f"{shop}{kind}{n // 2}",
            "related": related,
        }

    def cards_for(n):
        return [f"card {m}" for m in rng.choice(range(n % 3, count, 3), 3, replace=False)]

    cameras = [product("camera", n, cards_for(n)) for n in range(count)]
    return catalogue(*cameras, *(product("card", n, []) for n in range(count)))


def test_a_camera_leads_to_a_card_more_than_a_card_to_a_camera():
    rng = np.random.default_rng(0)
    ranked = Bridge().rank(cameras_and_cards("x", rng), cameras_and_cards("y", rng), top=3)
    ranked = ranked[ranked["relation"] == "related"]
    ends = [ranked[end].str.split().str[0] for end in ("left_id", "right_id")]
    totals = ranked.groupby(ends)["score"].sum()
    assert totals["camera", "card"] > 3 * totals.get(("card", "camera"), 0)
    assert (ends[1][ends[0] == "camera"] == "card").mean() > 0.9


def test_scores_are_probabilities_only_if_a_shop_shows_links():
    left, right = without(CUT.left, "links"), without(CUT.right, "links")
    assert Bridge().scores_are_probabilities(left, CUT.right)
    assert not Bridge().scores_are_probabilities(left, right)


def test_half_of_a_shop_is_given_the_degrees_of_the_whole():
    views, everything = Views(Corpus.of([SHOP], None)), np.arange(len(SHOP))
    half = np.sort(np.random.default_rng(0).permutation(everything)[::2])
    whole, scaled = (
        np.expm1(side.node_features()["degree"]).mean()
        for side in (Side(views, everything), Side(views, half, scale=2))
    )
    assert scaled == pytest.approx(whole, rel=0.1)


def test_a_hub_gets_more_candidates_and_every_product_gets_some():
    scores = np.random.default_rng(0).random((50, 60), np.float32)
    scores[7] += 1
    rows, columns = best_cells(scores, per_product=2, overall=60)
    assert np.bincount(rows)[7] == 60
    assert min(np.bincount(rows).min(), np.bincount(columns).min()) >= 2
