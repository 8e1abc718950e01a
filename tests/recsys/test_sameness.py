import pytest

from recsys.sameness.matching import match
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
