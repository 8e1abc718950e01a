from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.catalogues import catalogue_from_frame
from recsys.core.corpus import Corpus
from recsys.evaluation.partition import partition_by_brand
from recsys.methods.bridge import Bridge
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.ranker import Adam, Ranker, TrainingPairs, shipped_ranker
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
    found = features_of(SHOP, CUT.on_right)
    np.testing.assert_array_equal(found.features, features_of(inside_only, CUT.on_right).features)
    assert set(shipped_ranker().names) <= set(found.names)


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


def training_pairs(rng, count=2000):
    """A pair is linked if its two ends' first features have one sign, which no line separates."""
    features = rng.standard_normal((count, 4), np.float32)
    return TrainingPairs(
        features, features[:, 0] * features[:, 2] > 0, np.ones(count, np.float32), ["a", "b"]
    )


def test_the_ranker_learns_and_survives_its_file():
    rng = np.random.default_rng(0)
    seen, unseen = training_pairs(rng), training_pairs(rng)
    ranker = Ranker.untrained(seen, rng).fit(seen, Adam(400, 0.02, 0), rng)
    log_odds = Ranker.from_bytes(ranker.to_bytes()).log_odds(unseen.features)
    assert ((log_odds > 0) == unseen.linked).mean() > 0.95


def test_the_gradient_is_that_of_the_log_loss():
    rng = np.random.default_rng(0)
    batch = training_pairs(rng, 50)
    ranker = Ranker.untrained(batch, rng)
    ranker.weights[:] = [weights.astype(float) for weights in ranker.weights]
    ranker.biases[:] = [rng.normal(0, 0.1, biases.shape) for biases in ranker.biases]

    def loss():
        layer = batch.features
        for weights, biases in zip(ranker.weights, ranker.biases, strict=True):
            output = layer @ weights + biases
            layer = output.clip(min=0)
        return np.logaddexp(0, np.where(batch.linked, -1, 1) * output[:, 0]).mean()

    parameters = [*ranker.weights, *ranker.biases]
    for values, gradient in zip(parameters, ranker.gradients(batch), strict=True):
        nudge, before = 1e-8 * rng.standard_normal(values.shape), loss()
        values += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3, abs=0)


def test_a_feature_that_is_newer_than_the_ranker_changes_nothing_until_it_is_trained():
    rng = np.random.default_rng(0)
    pairs = training_pairs(rng)
    ranker = Ranker.untrained(pairs, rng)
    left_a, left_b, right_a, right_b = pairs.features.T
    noise = rng.standard_normal(len(left_a), np.float32)
    wider = np.column_stack([left_b, noise, left_a, right_b, noise, right_a])
    np.testing.assert_allclose(
        ranker.for_features(["b", "new", "a"]).log_odds(wider),
        ranker.log_odds(pairs.features),
        1e-5,
    )
    with pytest.raises(InputError, match="lacks: 'b'"):
        ranker.for_features(["a"])
