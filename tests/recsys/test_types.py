"""Types on made-up shops whose true types are known."""

from itertools import cycle, islice

import pandas as pd
import pytest
from hypothesis import given, settings

from benchmarks.classification import split
from recsys.assortment.types import UNKNOWN, TypeConfig, classify
from recsys.assortment.types.names import capitalised, name_key, plural
from recsys.assortment.types.titles import head_nouns
from tests.support.catalogues import awkward_catalogues, catalogue

KINDS = {
    "Kettle": "Boils water fast, with a spout filter.",
    "Toaster": "Two slots for bread, with a crumb tray.",
    "Blender": "Steel blades crush ice for smoothies.",
    "Saucepan": "Simmers on any hob, with a lid.",
    "Apron": "Cotton, with a neck strap and a pocket.",
}
STYLES = ["Classic", "Compact", "Studio", "Deluxe", "Everyday", "Heritage", "Urban"]


def products(kind, categories=(), count=20, noun=None):
    return [
        {
            "id": f"{kind} {categories} {number}",
            "title": f"{style} {noun or kind} {number} in Red",
            "description": KINDS[kind],
            "categories": list(categories),
        }
        for number, style in enumerate(islice(cycle(STYLES), count))
    ]


def our_shop(*more):
    usual = [p for kind in ("Kettle", "Toaster", "Blender") for p in products(kind, [f"{kind}s"])]
    return catalogue(*usual, *more)


def types_by_kind(*shops, **config):
    """Of the last shop."""
    table = classify(shops, None, None, TypeConfig(**config))[-1]
    return table["type"].groupby(shops[-1].ids.str.split().str[0]).agg(set).to_dict()


ALL_RIGHT = {kind: {f"{kind}s"} for kind in KINDS}


@pytest.mark.parametrize(
    "shelf_of",
    [
        lambda kind: [],
        lambda kind: ["Sale"],
        lambda kind: [f"Aisle {len(KINDS[kind])}{ord(kind[0])}"],
        lambda kind: ["New in", f"Kitchen > Women's {kind}s", "Weekend edit"],
        lambda kind: ["Weekend edit"],
    ],
)
@pytest.mark.parametrize("max_sample", [4000, 70])
def test_a_rival_gets_our_types_and_new_ones_whatever_its_shelves(shelf_of, max_sample):
    rival = catalogue(*(p for kind in KINDS for p in products(kind, shelf_of(kind))))
    assert types_by_kind(our_shop(), rival, max_sample=max_sample) == ALL_RIGHT


def test_a_shelf_is_aligned_by_its_contents_and_a_new_one_keeps_its_name():
    rival = catalogue(*products("Kettle", ["Hot drinks"]), *products("Apron", ["Kitchen linen"]))
    assert types_by_kind(our_shop(), rival) == {"Kettle": {"Kettles"}, "Apron": {"Kitchen linen"}}


def test_two_coded_shelves_of_one_new_kind_are_one_type():
    shelves = {"A1": "Apron", "A2": "Apron", "A3": "Saucepan", "A4": "Kettle"}
    rival = catalogue(*(p for code, kind in shelves.items() for p in products(kind, [code])))
    assert types_by_kind(our_shop(), rival) == {kind: ALL_RIGHT[kind] for kind in shelves.values()}


def test_our_own_categories_that_are_no_types_are_ignored():
    mixed = [p for kind in ("Kettle", "Toaster", "Blender") for p in products(kind, ["Rea"], 6)]
    branded = [p | {"brand": "Acme"} for p in products("Toaster", ["Brands > ACME"], 5)]
    ours = our_shop(*mixed, *branded, *products("Kettle", ["Men"], 5))
    assert types_by_kind(ours) == {k: ALL_RIGHT[k] for k in ("Kettle", "Toaster", "Blender")}


def test_without_any_categories_titles_name_the_types():
    shop = catalogue(*(p for kind in KINDS for p in products(kind)))
    assert types_by_kind(shop, shop) == ALL_RIGHT


def test_rivals_share_their_new_types():
    rivals = [
        catalogue(*products("Apron", shelf), *products("Kettle")) for shelf in (["Aprons"], [])
    ]
    ours, first, second = classify([our_shop(), *rivals], None)
    assert not ours["is_new"].any()
    for rival in (first, second):
        assert set(rival["type"][rival["is_new"]]) == {"Aprons"}
    assert set(first["typed_by"]) == {"category", "text"}


def test_a_category_that_is_no_noun_keeps_its_parent():
    ours = catalogue(*products("Kettle", ["Boil > Fast"]), *products("Blender", ["Mix > Fast"]))
    assert types_by_kind(ours) == {"Kettle": {"Boil > Fast"}, "Blender": {"Mix > Fast"}}


def test_a_category_that_its_parent_lists_needs_no_parent():
    assert types_by_kind(catalogue(*products("Apron", ["Linen & mats > Linen"]))) == {
        "Apron": {"Linen"}
    }


def described(noun, description, categories=(), count=20):
    return [
        product | {"id": f"{noun} {number}", "description": description}
        for number, product in enumerate(products("Apron", categories, count, noun))
    ]


@pytest.mark.parametrize(
    ("description", "expected"),
    [("Pointed, on a rubber sole.", "Footwear"), ("Moves water fast, with a filter.", "Pumps")],
)
def test_a_style_joins_our_broad_type_unless_it_is_another_thing(description, expected):
    shoes = [p for n in ("Loafer", "Brogue") for p in described(n, "Welted sole.", ["Footwear"])]
    rival = catalogue(*products("Kettle"), *described("Pump", description))
    assert types_by_kind(our_shop(*shoes), rival)["Pump"] == {expected}


@pytest.mark.parametrize(
    ("count", "our_totes", "expected"), [(4, 0, "Bags"), (20, 0, "Clutches"), (4, 9, "Clutches")]
)
def test_fragments_of_a_type_that_we_lack_are_merged(count, our_totes, expected):
    rival = catalogue(
        *products("Kettle", count=40),
        *described("Clutch", "Suede, with a zip and a chain.", ["Clutches"], count),
        *described("Satchel", "Canvas, with a zip and buckles.", ["Satchels"], count),
    )
    ours = our_shop(*described("Tote", "Jute shopper.", ["Totes"], our_totes))
    assert types_by_kind(ours, rival)["Clutch"] == {expected}


def test_a_type_that_descriptions_call_by_our_name_is_ours():
    rival = catalogue(*products("Toaster"), *described("Jug", "This kettle boils water fast."))
    assert types_by_kind(our_shop(), rival)["Jug"] == {"Kettles"}


def test_a_tiny_shop_is_typed_by_head_nouns():
    titles = ["Oak Dining Table", "Pine Wardrobe", "Oak Coffee Table", "4711"]
    shop = catalogue(*({"id": str(row), "title": title} for row, title in enumerate(titles)))
    assert list(classify([shop], None)[0]["type"]) == ["Tables", "Wardrobes", "Tables", UNKNOWN]


def test_titles_that_are_model_names_give_an_example_in_place_of_a_noun():
    models = [p | {"title": "Greta"} for p in products("Apron", count=45)]
    rival = catalogue(*models, *products("Kettle"))
    assert types_by_kind(our_shop(), rival)["Apron"] == {"Like “Greta”"}


def test_foreign_titles_get_no_english_plural():
    nouns = ["Sok", "Żel"] * 60
    shop = catalogue(
        *({"id": f"{noun} {n}", "title": f"{noun} {n}"} for n, noun in enumerate(nouns))
    )
    assert types_by_kind(shop) == {"Sok": {"Sok"}, "Żel": {"Żel"}}


def test_the_benchmark_scores_distinct_types_perfectly():
    shop = catalogue(*(p for kind in KINDS for p in products(kind, [kind], count=40)))
    assert set(split(shop.to_frame(), 0, coded=True).score(None, TypeConfig()).values()) == {1}


@settings(max_examples=10)
@given(awkward_catalogues(), awkward_catalogues())
def test_every_product_gets_one_type(ours, theirs):
    for shop, table in zip((ours, theirs), classify([ours, theirs], None), strict=True):
        assert len(table) == len(shop)
        assert table.notna().all(axis=None)
        assert (table["type"] != "").all()


@pytest.mark.parametrize(
    ("title", "noun"),
    [
        ("silk wrap dress in black", "dress"),
        ("men's polo t-shirt with pocket", "t-shirt"),
        ("daily shampoo, 8.5 fl oz (pack of 2)", "shampoo"),
        ("nova by acme women slim jeans", "jeans"),
        ("slim jeans by acme", "jeans"),
        ("40in plasma tv - xb40", "tv"),
        ("garden chair green colour", "chair"),
        ("12345", ""),
    ],
)
def test_head_nouns(title, noun):
    assert head_nouns(pd.Series([title]))["noun"][0] == noun


def test_names():
    nouns = ["dress", "scarf", "battery", "beanie", "jeans", "knitwear", "lcd tv"]
    names = ["Dresses", "Scarves", "Batteries", "Beanies", "Jeans", "Knitwear", "LCD TVs"]
    assert [capitalised(plural(noun)) for noun in nouns] == names
    assert list(map(name_key, nouns)) == list(map(name_key, names))
    assert name_key("T-Shirts") == name_key("tee") != name_key("Shirts")
