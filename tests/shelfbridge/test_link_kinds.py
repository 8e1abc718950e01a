"""`link --kind` on a made-up winter sports shop, whose skis and snowboards read much alike."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from dataset.product import shows_add_ons, shows_substitutes
from recsys.core.titles import TitleRules, Titles
from recsys.methods.kinds.matrices import top_products
from shelfbridge import InputError, link, related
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


FORWARD = {"board-binding", "board-wax", "ski-pole"}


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


@pytest.mark.parametrize("top", [None, 8])
def test_a_board_leads_to_wax_and_not_wax_to_a_board(top):
    assert type_pairs(add_ons(shop().drop(columns="price"), top=top)) == FORWARD


def test_purchases_that_run_one_way_rank_that_way_higher():
    ours = shop(kind="bought_together").drop(columns="price")
    scores = add_ons(ours, top=8).set_index(["left_id", "right_id"])["score"]
    assert scores["board0", "wax1"] > 2 * scores["wax1", "board0"]


def test_a_shop_that_offers_a_board_with_a_binding_is_followed():
    assert "binding-board" in type_pairs(add_ons(shop(FEW_LINKS | {"binding2": ["board2"]})))


def test_a_womens_board_gets_no_mens_binding_first():
    ours = shop().replace({"id": {"board6": "board6-womens", "binding6": "binding6-mens"}})
    assert page(add_ons(ours, top=2), "board6-womens")[0] != "binding6-mens"


def test_either_shops_links_teach():
    assert type_pairs(add_ons(shop(), rival(), top=2)) == FORWARD
    assert type_pairs(add_ons(rival(), shop(), top=2)) == FORWARD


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
    assert type_pairs(links) == {"board-binding", "binding-board", "ski-pole", "pole-ski"}
    models = links[["left_title", "right_title"]].map(lambda title: title.split()[1])
    assert (models["left_title"] == models["right_title"]).sum() > 0.9 * max(len(links), 500)


BASKETS = [
    f"{main}{n} {extra}{(n + step) % 8}"
    for main, extra in [("board", "binding"), ("ski", "pole")]
    for n in range(8)
    for step in range(3)
]


def test_orders_teach_and_a_stray_basket_does_not():
    orders = histories(*BASKETS * 2, *["board0 ski0"] * 3, "board1 board2")
    links = add_ons(shop({}), orders=orders, top=4)
    assert type_pairs(links) == {"board-binding", "ski-pole"}
    assert set(page(links, "board0")[:3]) == {"binding0", "binding1", "binding2"}
    assert "; customers buy the two together" in links["reason"][0]


def test_single_baskets_teach_only_the_types_that_often_meet():
    waxes = [f"wax{n} {'pole' if n else 'binding'}{n}" for n in range(8)]
    links = add_ons(shop({}), orders=histories(*BASKETS, *waxes), top=8)
    assert type_pairs(links) == {"board-binding", "ski-pole", "pole-wax", "wax-pole"}
    assert "; one customer bought both" in links["reason"][0]


def test_orders_offer_a_best_seller_that_goes_with_the_product():
    baskets = [f"board{n} wax0" for n in range(8)] * 4 + [f"board{n} wax{n}" for n in range(8)] * 2
    links = add_ons(shop({}), orders=histories(*baskets, *["ski0 pole0"] * 40), top=1)
    assert set(links["right_id"][links["left_id"].str.match("board")]) == {"wax0"}


def test_related_loads_no_main_product_and_no_single_basket_as_an_add_on(tmp_path):
    products = shop({})
    export = tmp_path / "export.csv"
    columns = {"id": "SKU", "title": "Name", "price": "Regular price"}
    products[list(columns)].rename(columns=columns).assign(
        ID=products.index + 1, Type="simple", Categories=products["categories"].str[0],
        Upsells="", **{"Cross-sells": ""},
    ).to_csv(export, index=False)  # fmt: skip
    orders = histories(*BASKETS * 2, "board0 wax0")
    rows = related(orders, catalogue=export, format="woocommerce", top=8)
    loads = rows.assign(left_id=rows["SKU"], right_id=rows["Cross-sells"].str.split(", "))
    loads = loads[loads["Cross-sells"] != ""].explode("right_id")
    assert type_pairs(loads) == {"board-binding", "ski-pole"}


def test_what_a_shop_files_outside_a_type_is_not_of_it():
    shelves = {
        "Tshirts": ["V-Neck T-Shirt", "T-Shirt", "Long Sleeve Tee", "Polo", "T-Shirt with Logo"],
        "Hoodies": ["Hoodie", "Hoodie with Logo", "Hoodie with Pocket", "Hoodie with Zipper"],
        "Accessories": ["Beanie", "Belt", "Cap", "Sunglasses", "Beanie with Logo"],
    }
    ours = pd.DataFrame(
        {"id": title, "title": title, "categories": [f"Clothing > {shelf}"]}
        | {"description": "A simple product"}
        | {
            "related": ["Cap"] * (title == "Polo"),
            "related_kinds": ["cross_sell"] * (title == "Polo"),
        }
        for shelf, titles in shelves.items()
        for title in titles
    )
    assert page(add_ons(ours, top=3), "T-Shirt") == ["Cap"]
    assert page(link(ours, ours, kind="substitute", top=3), "Beanie") == ["Beanie with Logo"]


def test_a_link_that_the_shop_has_set_outweighs_a_likeness_of_titles():
    titles = ["Red Tent", "Tent Pegs", "Blue Tent", "Gas stove"]
    ours = pd.DataFrame({"id": titles, "title": titles, "related": ["Tent Pegs", "", "", ""]})
    ours["related_kinds"] = ["cross_sell", "", "", ""]
    assert page(add_ons(ours), "Blue Tent") == ["Tent Pegs"]


def test_a_substitute_is_for_the_same_people():
    ours = shop({}).assign(gender=lambda s: s["id"].map({"ski0": "kids", "ski4": "men"}))
    plain, for_kids = (
        page(link(products, products, kind="substitute", top=7), "ski0")
        for products in (shop({}), ours)
    )
    assert plain.index("ski4") < for_kids.index("ski4")


def test_an_inferred_type_is_not_named_and_products_without_links_are_counted(caplog):
    caplog.set_level("INFO")
    links = add_ons(shop().drop(columns="categories"), top=1)
    assert not links["reason"].str.contains("go together in").any()
    assert "Products with no add-on: 24 of 40" in caplog.text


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
        "Felt Egg Cosy Hen": "hen",
        "Felt Egg Cosy Owl": "owl",
    }
    named = pd.Series(list(nouns.values()))
    shares = named.map({"paisley": 0.2, "hen": 0.2, "owl": 0.2, "case": 0.95}).fillna(0.9)
    titles = Titles(pd.Series(list(nouns)), named, shares.to_numpy())
    first, second = np.array([0, 2, 3, 4, 0, 6]), np.array([1, 3, 2, 5, 3, 7])
    alike = TitleRules().are_alike(titles, first, second)
    assert alike.tolist() == [True, True, True, False, False, True]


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
    [
        ({"kind": "add-on"}, "from complement, substitute"),
        ({"types": "t.csv"}, "goes with --kind"),
        ({"dates": "day-first"}, "goes with --orders"),
    ],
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
