from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from benchmarks.matcher_training import LabelledShops
from benchmarks.matching import accuracy, matched
from recsys.matching import PAIR, match
from recsys.matching.model import Model, shipped_model
from recsys.matching.training import TrainingParameters
from tests.support.catalogues import awkward_catalogues, catalogue

OTHERS = [
    {"id": f"other{n}", "title": title} for n, title in enumerate(["Oak stool", "Tin whistle"])
]


def relation(ours, theirs):
    left, right = (
        catalogue({"id": "it", **({"title": p} if isinstance(p, str) else p)}, *OTHERS)
        for p in (ours, theirs)
    )
    return match(left, right).relations(np.array([0]), np.array([0]))[0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Corvo Cordless Kettle KT-4410", "CORVO KT4410 kettle, cordless"),
        ("Esker Night Cream 1.7 fl oz", "Esker Night Cream, 50ml"),
        ("Alder Trail Jacket", "Alder Trail Jacket - Navy"),
        ("Corvo Power Cord 6'", "Corvo Power Cord 6 ft"),
        ("Alder Trail Back Pack", "Alder Trail Backpack"),
        ("Corvo WH-900X", "Corvo WH-900X Wireless Noise Cancelling Over-Ear Headphones"),
        ("Esker Hydra Boost Gel", "Esker Hydra Boost Gel Moisturiser for Dry Skin, 50 ml"),
        ("Corvo Lumo TZ5K Camera, Black", "Corvo Lumo TZ5 Camera - Black"),
        ("Fenwold Spring Water 6 x 1.5 l", {"title": "Fenwold Spring Water", "size": "9 l"}),
        ("Esker Crème Légère", "Esker Creme Legere"),
        ("Corvo Laundry Pods 42 Count", "Corvo Laundry, 42 Pods"),
        ("Corvo Waschmittel Universal 1.000 ml", "Corvo Waschmittel Universal 1 l"),
        (
            {"title": "Esker Soft Cream", "brand": "Esker"},
            {"title": "Esker Soft Cream", "brand": "My Store"},
        ),
        ({"title": "Soft Cream", "brand": "Esker"}, {"title": "Soft Cream", "brand": "Unknown"}),
        (
            {"title": "Kettle", "gtin": "012345678905"},
            {"title": "Wasserkocher", "gtin": "0012345678905"},
        ),
        ({"title": "Corvo Kettle", "model": "KT 4410"}, "Corvo cordless kettle KT4410"),
        (
            {"title": "Night Cream", "brand": "Esker®"},
            {"title": "Night cream", "brand": "ESKER Paris"},
        ),
    ],
)
def test_the_same_product(ours, theirs):
    assert relation(ours, theirs) == "same"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Corvo Cordless Kettle KT-4410", "Corvo Cordless Kettle KT-4420"),
        ("Corvo Cordless Kettle KT441", "Corvo Cordless Kettle KT4410"),
        ("Esker Repairing Night Cream 30 ml", "Esker Repairing Night Cream-1.7 oz"),
        ("Dunlin Pocket Drive 16GB", "Dunlin Pocket Drive 32 GB"),
        ("Alder Trail Jacket, Small", "Alder Trail Jacket, XL"),
        ("Alder Trail Jacket - Navy", "Alder Trail Jacket - Red"),
        ("Esker Gentle Soap Bar", "Esker Gentle Soap Bar (Pack of 6)"),
        ("The Fenwold Saga, Book 1", "The Fenwold Saga, Book 2"),
        ("Esker Nail Lacquer, Harbour Mist", "Esker Nail Lacquer, Paprika Dusk"),
        ({"title": "Slim jeans", "brand": "Alder"}, {"title": "Slim jeans", "brand": "Corvo"}),
        (
            {"title": "Kettle", "gtin": "4006381333931"},
            {"title": "Kettle", "gtin": "4006381333948"},
        ),
        ("", ""),
        *(
            ("Esker Soft Cream 200ml", f"Esker Soft Cream 200ml {more}")
            for more in ("x6", "Twin Pack", "12 Jars", "Multipack", "Sample", "(Refurbished)")
        ),
        ({"title": "Greek Yoghurt", "size": "1 kg"}, {"title": "Greek Yoghurt", "size": "500 g"}),
        ({"title": "Crew Tee", "size": "Small"}, {"title": "Crew Tee", "size": "M"}),
        ("Corvo Power Cord 6'", 'Corvo Power Cord 6"'),
        ({"title": "Check Blazer", "colour": "Ink"}, {"title": "Check Blazer", "colour": "Oat"}),
        ("Alder Summit Snowboard 2024", "Alder Summit Snowboard 2025"),
        ("Corvo Alpha A7 Camera Body", "Corvo Alpha A7R Camera Body"),
        ("Corvo Cordless Drill DX480", "Corvo Cordless Drill DX480Z"),
        ({"title": "Lip Balm", "brand": "MAC"}, {"title": "Lip Balm", "brand": "Farmacy"}),
        ({"title": "Noodles", "gtin": "2000000000176"}, {"title": "Foam", "gtin": "2000000000176"}),
        ("Esker Castor Hair Oil", "Esker Castor Hair Oil Combo Set"),
        ("Esker Working Hand Cream", "Esker Working Hand Cream + Foot Cream"),
        ("Corvo Calcium Tablets 1000mg", "Corvo Magnesium Tablets 1000mg"),
        ("Corvo WH-900X Headphones", "Ear Pads for Corvo WH-900X Headphones"),
        ("Dunlin Phone 15 128GB Black", "Dunlin Phone 15 Pro 128GB Black"),
        ("Alder Swift 40 Men's Running Shoe", "Alder Swift 40 Women's Running Shoe"),
        ("Corvo Longlife AA Batteries 8 Pack", "Corvo Longlife AAA Batteries 8 Pack"),
        ("Esker Vitamin C Tablets 100 Count", "Esker Vitamin E Tablets 100 Count"),
        ('Dunlin Crystal Smart TV 55"', 'Dunlin Crystal Smart TV 58"'),
        ("Fenwold Cola Classic 330ml", "Fenwold Cola Classic 24x330ml"),
        ("Alder Crew T-Shirt - S - Black", "Alder Crew T-Shirt - M - Black"),
        ("Egyptian Cotton Sateen Fitted Sheet King", "Egyptian Cotton Sateen Fitted Sheet Queen"),
        ({"title": "Ceramic mug", "model": "N/A"}, {"title": "Ceramic pot", "model": "N/A"}),
        ({"title": "Mug", "gtin": "1234567890123"}, {"title": "Pump", "gtin": "1234567890123"}),
    ],
)
def test_near_twins_are_not_the_same(ours, theirs):
    assert relation(ours, theirs) != "same"


def test_of_two_candidates_only_the_better_is_the_same():
    left = catalogue({"id": "a", "title": "Corvo Kettle KT4410 Deluxe"}, *OTHERS)
    right = catalogue(
        {"id": "a", "title": "Corvo Kettle KT4410 Deluxe"},
        {"id": "b", "title": "Filter for KT4410"},
    )
    pairs = match(left, right).pairs
    assert list(pairs.columns[pairs.scores > 0.5]) == [0]


@pytest.mark.parametrize(
    "listings",
    [[{"title": "Esker Rose Serum"}] * 2, [{"title": t, "gtin": "4006381333931"} for t in "AB"]],
)
def test_a_product_that_is_listed_twice_matches_twice(listings):
    left = catalogue({"id": "a", "title": "Esker Rose Serum", "gtin": "4006381333931"}, *OTHERS)
    right = catalogue(*({"id": n, **listing} for n, listing in enumerate(listings)))
    assert sorted(match(left, right).same.columns) == [0, 1]


def test_a_barcode_that_many_products_have_is_no_evidence():
    left, right = (
        catalogue(*({"id": title, "title": title, "gtin": "4006381333931"} for title in titles))
        for titles in (["Mug", "Pump", "Rake", "Sofa"], ["Sofa", "Tent"])
    )
    same = match(left, right).same
    assert (list(same.rows), list(same.columns)) == ([3], [0])


def test_equal_listings_under_two_barcodes_are_unsure():
    listing = {"title": "Soft Cream", "brand": "Esker", "size": "50 ml"}
    ours, theirs = (listing | {"gtin": gtin} for gtin in ("4006381333931", "4006381333948"))
    assert relation(ours, theirs) == "unsure"


def test_thousands_of_near_identical_listings_pair_off():
    left, right = (
        catalogue(*({"id": n, "title": f"Hex Bolt M{n % 40} x {n // 40 + 5} mm"} for n in ids))
        for ids in (range(1500), range(500, 2000))
    )
    same = match(left, right).same.to_frame(left, right)
    assert len(same) == 1000
    assert same["left_id"].equals(same["right_id"])


@settings(max_examples=15)
@given(awkward_catalogues(), awkward_catalogues())
def test_every_pair_has_a_probability_and_a_reason_however_awkward_the_shops(left, right):
    matches = match(left, right)
    assert ((matches.pairs.scores > 0) & (matches.pairs.scores <= 1)).all()
    assert all(matches.reasons)
    assert len(matches.pairs.cells()[0]) == len(matches.reasons)


@pytest.fixture(scope="module")
def shops():
    return LabelledShops.made_up(600, seed=2001)


def test_answers_improve_the_pairs_that_were_not_asked_about(shops):
    # This shop calls its own bundles "zorb", which no general feature can know.
    bundles = shops.right.ids.isin(shops.same["right_id"][::3])
    titles = shops.right.products["title"].mask(bundles, lambda titles: titles + " zorb")
    right = replace(shops.right, products=shops.right.products.assign(title=titles))
    wrong = shops.same[::3].assign(relation="same", verdict="reject")

    def unasked_mistakes(verdicts):
        same = match(shops.left, right, verdicts).same.to_frame(shops.left, right)
        return len(same.merge(wrong[20:]))

    assert unasked_mistakes(wrong[:20]) < unasked_mistakes(None) / 2


def test_questions_are_never_repeated_and_their_answers_raise_f1(shops):
    before, after = (accuracy([matched(shops, None, n)], [shops.same])["F1"] for n in (0, 1))
    assert after > before > 0.6
    unaided = match(shops.left, shops.right)
    asked = unaided.questions.to_frame(shops.left, shops.right)[:25]
    refused = match(shops.left, shops.right, asked.assign(relation="same", verdict="reject"))
    assert refused.questions.to_frame(shops.left, shops.right).merge(asked[PAIR]).empty
    surest = unaided.same[unaided.same.scores > 0.95]
    assert set(refused.relations(surest.rows, surest.columns)) == {"same"}


def test_a_trained_model_survives_its_file_and_has_the_shipped_ones_features(shops):
    examples = [LabelledShops.made_up(300, seed).example(1) for seed in range(3)]
    trained = TrainingParameters(networks=1, epochs=30).train(examples)
    model = Model.from_bytes(trained.to_bytes())
    assert list(model.second.features) == list(shipped_model().second.features)
    assert accuracy([matched(shops, model)], [shops.same])["F1"] > 0.5
