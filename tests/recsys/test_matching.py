import pytest

from recsys.matching.matcher import match
from tests.support.catalogues import catalogue

OTHERS = [
    {"id": f"other{n}", "title": title} for n, title in enumerate(["Oak stool", "Tin whistle"])
]


def probability(ours, theirs):
    left, right = (
        catalogue({"id": "it", **({"title": p} if isinstance(p, str) else p)}, *OTHERS)
        for p in (ours, theirs)
    )
    pairs = match(left, right).pairs
    return pairs.scores[(pairs.rows == 0) & (pairs.columns == 0)].sum()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Corvo Cordless Kettle KT-4410", "CORVO KT4410 kettle, cordless"),
        ("Esker Night Cream 1.7 fl oz", "Esker Night Cream, 50ml"),
        ("Alder Trail Jacket", "Alder Trail Jacket - Navy"),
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
    assert probability(ours, theirs) > 0.5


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
    assert probability(ours, theirs) < 0.5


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
