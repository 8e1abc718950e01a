"""`link --kind` on a made-up winter sports shop, whose skis and snowboards read much alike."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from dataset.product import shows_add_ons, shows_substitutes
from recsys.methods.kinds import Titles
from recsys.methods.kinds.matrices import top_products
from shelfbridge import InputError, link
from tests.shelfbridge.test_loading_links import loaded, woocommerce_export
from tests.support.commands import succeeds
from tests.support.orders import histories

TYPES = {"board": "Snowboards", "ski": "Skis", "binding": "Bindings", "pole": "Poles", "wax": "Wax"}
PRICES = {"board": 400, "ski": 450, "binding": 150, "pole": 40, "wax": 9}
BRANDS = ["Firn", "Serac", "Tarn", "Corrie"]
MODELS = ["Powder", "Park", "Tour", "Race", "Glade"]
FEW_LINKS = {"board0": ["binding0", "wax1"], "board1": ["binding1"], "ski0": ["pole0"]}


def shop(links=FEW_LINKS, kind="cross_sell", size=8, brands=BRANDS):
    rows = [
        {
            "id": f"{name}{n}",
            "title": f"{brands[n % 4]} {MODELS[n % 5]} {category.removesuffix('s')}",
            "description": "Camber, wood core and steel edges" * (name in ("board", "ski")),
            "brand": brands[n % 4],
            "categories": [category],
            "price": PRICES[name],
            "related": (targets := links.get(f"{name}{n}", [])),
            "related_kinds": [kind] * len(targets),
        }
        for name, category in TYPES.items()
        for n in range(size)
    ]
    return pd.DataFrame(rows)


def rival(links=None, **options):
    return shop(links or {}, brands=["Alder", "Esker", "Moss", "Scree"], **options)


def add_ons(ours, theirs=None, **options):
    return link(ours, ours if theirs is None else theirs, kind="complement", **options)


def type_pairs(links):
    return set(
        links[["left_id", "right_id"]].map(lambda i: i.rstrip("0123456789")).agg("-".join, axis=1)
    )


def page(links, product):
    return list(links["right_id"][links["left_id"] == product])


EITHER_WAY = {"board-binding", "binding-board", "board-wax", "wax-board", "ski-pole", "pole-ski"}


def test_a_few_links_give_every_product_add_ons_of_the_types_that_go_together():
    links = add_ons(shop())
    led = links[links["left_id"].str.match("board|ski")]
    assert type_pairs(led) == {"board-binding", "board-wax", "ski-pole"}
    assert led.groupby("left_id").size().tolist() == [3] * 16


def test_a_page_has_the_shops_own_first_then_what_fits_and_some_variety():
    links = add_ons(shop(), top=3)
    assert page(links, "board0")[:2] == ["binding0", "wax1"]
    assert page(links, "board6")[:2] == ["binding6", "wax6"]
    row = links.set_index(["left_id", "right_id"]).loc["board6", "binding6"]
    assert row["reason"].startswith("Snowboards and Bindings go together in 2 links; ")


def test_a_board_leads_to_wax_more_than_wax_to_a_board():
    scores = add_ons(shop(), top=8).set_index(["left_id", "right_id"])["score"]
    assert scores["board0", "wax1"] > 2 * scores["wax1", "board0"]
    assert ("board6", "wax6") in scores
    assert ("wax6", "board6") not in scores


def test_a_womens_board_gets_no_mens_binding_first():
    ours = shop().replace({"id": {"board6": "board6-womens", "binding6": "binding6-mens"}})
    assert page(add_ons(ours, top=2), "board6-womens")[0] != "binding6-mens"


def test_either_shops_links_teach():
    assert type_pairs(add_ons(shop(), rival(), top=2)) == EITHER_WAY
    assert type_pairs(add_ons(rival(), shop(), top=2)) == EITHER_WAY


def test_a_category_chooses_the_pages_and_not_the_add_ons():
    assert type_pairs(add_ons(shop(), top=2, categories=["Skis"])) == {"ski-pole"}


def test_sold_out_add_ons_give_way():
    ours = shop(size=20).assign(available=lambda s: ~s["id"].str.fullmatch(r"pole(\d|1[0-6])"))
    assert sorted(page(add_ons(ours, top=3), "ski0")) == ["pole17", "pole18", "pole19"]


def test_many_links_teach_which_products_go_together():
    def by_model(size):
        pairs = [("board", "binding"), ("ski", "pole")]
        return {
            f"{main}{n}": [f"{extra}{m}" for m in range(n % 5, size, 5)]
            for main, extra in pairs
            for n in range(size)
        }

    links = add_ons(shop(by_model(25), size=25), rival(by_model(25), size=25))
    assert type_pairs(links) == EITHER_WAY - {"board-wax", "wax-board"}
    models = links[["left_title", "right_title"]].map(lambda title: title.split()[1])
    assert (models["left_title"] == models["right_title"]).sum() > 0.9 * max(len(links), 500)


def test_orders_teach_and_a_stray_basket_does_not():
    baskets = [
        f"{main}{n} {extra}{(n + step) % 8}"
        for main, extra in [("board", "binding"), ("ski", "pole")]
        for n in range(8)
        for step in range(3)
    ]
    orders = histories(*baskets * 2, *["board0 ski0"] * 3, "board1 board2")
    links = add_ons(shop({}), orders=orders, top=4)
    assert type_pairs(links) == EITHER_WAY - {"board-wax", "wax-board"}
    assert set(page(links, "board0")[:3]) == {"binding0", "binding1", "binding2"}


@settings(max_examples=3, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(3, 12), st.sampled_from([None, 2]))
def test_whatever_the_links_an_add_on_is_of_another_type_and_a_substitute_is_not(seed, count, top):
    ends = np.random.default_rng(seed).choice(shop(size=4)["id"], (count, 2))
    ours = shop({"board0": ["wax0"]} | {a: [b] for a, b in ends if a != "board0"}, size=4)
    alike = {f"{name}-{name}" for name in TYPES}
    assert not type_pairs(add_ons(ours, top=top)) & alike
    assert type_pairs(link(ours, ours, kind="substitute", top=2)) == alike


def test_titles_tell_look_alikes_where_types_cannot():
    nouns = {
        "Doormat Owls": "doormat",
        "Doormat Stars": "doormat",
        "Jumbo Bag Apples": "bag",
        "Jumbo Bag Paisley": "paisley",
        "Compact Camera": "camera",
        "Compact Camera Case": "case",
    }
    named = pd.Series(list(nouns.values()))
    titles = Titles(pd.Series(list(nouns)), named, (named != "paisley").to_numpy())
    alike = titles.are_alike(np.array([0, 2, 3, 4, 0]), np.array([1, 3, 2, 5, 3]))
    assert alike.tolist() == [True, True, True, False, False]


def test_substitutes_need_no_links_and_leave_out_the_same_product():
    theirs = pd.concat([rival(), shop({})[:1].assign(id="board99")])
    links = link(shop({}), theirs, kind="substitute", top=3)
    assert type_pairs(links) == {f"{name}-{name}" for name in TYPES}
    assert "board99" not in page(links, "board0")


def test_corrected_types_and_verdicts_count():
    types = pd.DataFrame({"category": ["Skis"], "type": ["Snowboards"]})
    assert "ski-binding" in type_pairs(add_ons(shop(), top=3, types=types))
    verdicts = pd.DataFrame(
        [("board6", "binding6", "reject"), ("board6", "pole2", "accept")],
        columns=["left_id", "right_id", "verdict"],
    )
    listed = page(add_ons(shop(), top=3, feedback=verdicts), "board6")
    assert (listed[0], len(listed)) == ("pole2", 3)
    assert "binding6" not in listed


def test_the_file_loads_add_ons():
    platform, export = "woocommerce", woocommerce_export(ridge={"Cross-sells": "steel"})
    succeeds("link", export, export, "--kind", "complement", "--format", platform, "--top", 2,
             "--out", "links.csv")  # fmt: skip
    lists, look_alikes = loaded(platform, export)
    assert lists["ridge"] == ["steel", "alloy"]
    assert sorted(lists["dome"]) == ["alloy", "steel"]
    assert "gas" not in lists
    assert not look_alikes


@pytest.mark.parametrize(
    ("ours", "options", "cause"),
    [
        (shop({}), {}, "nothing to learn add-ons from: no links"),
        (shop(kind="also_viewed"), {}, "only also_viewed links"),
        (shop(kind="also_shopped"), {}, "only also_shopped links"),
        (shop({"ski0": ["ski1"]}), {}, "two products of one type"),
        (shop({"ski0": ["pole0"]}), {"categories": ["Wax"]}, "no add-on for any product"),
        (shop(), {"method": "content"}, "only with the method bridge"),
        (shop(), {"parameters": {"min_lift": -1}}, "complement.min_lift cannot be -1"),
    ],
)
def test_look_alikes_are_never_passed_off_as_add_ons(ours, options, cause):
    with pytest.raises(InputError, match=cause):
        add_ons(ours, top=2, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"kind": "add-on"}, "from complement, substitute"), ({"types": "t.csv"}, "goes with --kind")],
)
def test_mistaken_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        link(shop(), rival(), **options)


def test_a_stored_zero_does_not_spoil_a_product_of_matrices():
    weights = sparse.csr_array(([0.0, 2.0, 0.0], ([0, 1, 2], [0, 1, 2])))
    product = top_products(weights, sparse.csr_array(np.ones((3, 4))), 9)
    assert product.indptr.tolist() == [0, 0, 4, 4]


@pytest.mark.parametrize(
    ("kinds", "shown"),
    [
        ("bought_together,also_bought,also_buy,Cross-sells,complementary,accessory", (True, False)),
        ("also_viewed,buy_after_viewing,bought after viewing,similar,upsell", (False, True)),
        ("related,also_shopped,", (False, False)),
    ],
)
def test_a_kind_is_known_in_any_spelling(kinds, shown):
    assert {(shows_add_ons(kind), shows_substitutes(kind)) for kind in kinds.split(",")} == {shown}
