"""`--format`: each file goes through a model of the importer, and the shop is read again."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from recsys.purchases.scores import SCORES
from shelfbridge import InputError, import_catalogues, related
from shelfbridge.api.sources import load
from tests.support.importers import into_shopify, into_woocommerce, rows_of, save
from tests.support.orders import histories, ranking
from tests.support.places import ROOT

METAFIELD = "{} (product.metafields.shopify--discovery--product_recommendation.{}_products)"
ADD_ONS = METAFIELD.format("Zubehör", "complementary")
LOOK_ALIKES = METAFIELD.format("Ähnliche Produkte", "related")
TYPES = {
    "Tents": ["ridge", "dome", "tunnel"],
    "Pegs": ["steel", "alloy", "draft", "gone"],
    "Stoves": ["gas", "wood", "spirit"],
}
BASKETS = [
    *["ridge draft"] * 12,
    *["ridge gone"] * 10,
    *["ridge steel"] * 8,
    *["ridge alloy"] * 6,
    *["ridge dome"] * 5,
    *["gas wood", "spirit", "tunnel"] * 60,
]
ORDERS = histories(*BASKETS)


def shopify_export(path="shop.csv", store="1/23", **changes):
    """`changes` are cells by handle. Each product has two variants and a row for an image."""
    rows = []
    for kind, names in TYPES.items():
        for name in names:
            variant = {"Handle": name, "Variant Inventory Qty": int(name != "gone")}
            variant |= {"Variant Inventory Tracker": "shopify", "Variant Price": "9.50"}
            first = {"Title": f"{name} {kind}", "Type": kind, "Option1 Name": "Size"}
            first |= {"Status": "draft" if name == "draft" else "active"}
            first |= {"Option1 Value": "08", ADD_ONS: "", LOOK_ALIKES: ""}
            image = f"https://cdn.example/s/files/{store}/products/{name}.jpg"
            rows += [variant | first | changes.get(name, {}), variant | {"Option1 Value": "+1.50"}]
            rows += [{"Handle": name, "Image Src": image}]
    return save(rows, path)


def woocommerce_export(path="shop.csv", first_id=11, **changes):
    products = [(name, kind) for kind, names in TYPES.items() for name in names]
    rows = [
        {"ID": number, "Type": "simple", "SKU": name, "Name": f"{name} {kind}", "Categories": kind}
        | {"Published": -1 if name == "draft" else 1, "In stock?": int(name != "gone")}
        | {"Visibility in catalog": "visible", "Upsells": "", "Cross-sells": ""}
        | changes.get(name, {})
        for number, (name, kind) in enumerate(products, first_id)
    ]
    return save(rows, path)


PLATFORMS = {
    "shopify": (shopify_export, into_shopify, "complementary", "related"),
    "woocommerce": (woocommerce_export, into_woocommerce, "cross_sell", "upsell"),
}
on_both = pytest.mark.parametrize("platform", PLATFORMS)


def loaded(platform, export):
    """Each title's add-ons and look-alikes after loading links.csv, which changes nothing else."""
    _, importer, *kinds = PLATFORMS[platform]
    after = save(importer(export, "links.csv"), "after.csv")

    def others(path):
        is_link = ("Upsells", "Cross-sells", "_products)")
        return [{k: v for k, v in r.items() if not k.endswith(is_link)} for r in rows_of(path)]

    assert others(after) == others(export)
    shop = load(after, None)
    names = shop.products.set_index("id")["title"].str.split().str[0].to_dict()
    links = shop.links.replace({"source": names, "target": names})
    lists = (links[links["kind"] == kind].groupby("source")["target"] for kind in kinds)
    return [targets.agg(list).to_dict() for targets in lists]


def from_orders(platform, export, orders=ORDERS, **options):
    related(orders, catalogue=export, format=platform, out="links.csv", **options)
    return loaded(platform, export)


@on_both
def test_add_ons_and_look_alikes_go_to_their_own_lists_and_only_what_is_on_sale(platform):
    export = PLATFORMS[platform][0]()
    add_ons, look_alikes = from_orders(platform, export, top=2)
    assert add_ons["ridge"] == ["steel", "alloy"]
    assert look_alikes["ridge"] == ["dome"]
    offered = {
        target for lists in (add_ons, look_alikes) for row in lists.values() for target in row
    }
    assert not offered & {"draft", "gone"}
    assert "draft" not in add_ons | look_alikes
    assert add_ons["gone"] == ["ridge"]
    assert from_orders(platform, export, top=2, sold_out=True)[0]["ridge"] == ["gone", "steel"]


@pytest.mark.parametrize("score", SCORES)
def test_with_every_score_an_unpublished_product_gives_way_to_the_next_best(score):
    table = related(ORDERS, catalogue=shopify_export(), score=score, top=2)
    assert len(ranking(table, "ridge")) == 2
    assert "draft" not in set(table["related_item"])


@pytest.mark.parametrize(
    ("platform", "own"),
    [
        ("shopify", {ADD_ONS: "gas;steel", LOOK_ALIKES: "tunnel"}),
        ("woocommerce", {"Cross-sells": "gas, id:14", "Upsells": "tunnel"}),
    ],
)
def test_the_shops_own_links_stay_first_and_a_second_load_adds_nothing(platform, own):
    export = PLATFORMS[platform][0](ridge=own, steel=own | dict.fromkeys(own, "tunnel"))
    add_ons, look_alikes = from_orders(platform, export, top=3)
    assert add_ons["ridge"] == ["gas", "steel", "alloy"]
    assert look_alikes["ridge"] == ["tunnel", "dome"]
    with pytest.raises(InputError, match="nothing to load"):
        related(ORDERS, catalogue="after.csv", format=platform, top=3)
    add_ons, look_alikes = from_orders(platform, export, relation="substitute")
    assert add_ons == {"ridge": ["gas", "steel"], "steel": ["tunnel"]}


def test_shopify_gets_ten_links_at_most():
    handles = [f"tent-{n}" for n in range(15)]
    simple = {"Type": "Tents", "Option1 Name": "Title", "Option1 Value": "Default Title"}
    export = save([{"Handle": name, "Title": name} | simple for name in handles], "shop.csv")
    orders = histories(*[" ".join(handles[:13])] * 3, *[" ".join(handles[13:])] * 30)
    related(orders, catalogue=export, format="shopify", top=12, score="chi-square", out="links.csv")
    assert len(loaded("shopify", export)[1]["tent-0"]) == 10


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(" '=+-@\",;|\\<b>&amp;e\u0301\xa0\n\r", min_size=1, max_size=8))
@example("\r")
def test_shopifys_titles_and_options_are_written_back_exactly(text):
    export = shopify_export(ridge={"Title": f"{text} tent{text}", "Option1 Value": f"{text}x"})
    from_orders("shopify", export)
    assert rows_of("links.csv")[0]["Title"] == f"{text} tent{text}"


def test_shopifys_status_and_linked_options_are_repeated():
    colour = "product.metafields.shopify.color-pattern"
    linked = {"Option1 Linked To": colour, f"Color ({colour})": "08", "Product Category": "Tents"}
    rival_app = "Related (product.metafields.other--product_recommendation.related_products)"
    export = shopify_export(ridge=linked | {"Status": "unlisted", rival_app: "gas"})
    add_ons, look_alikes = from_orders("shopify", export)
    assert linked.items() <= rows_of("links.csv")[0].items()
    assert look_alikes["ridge"] == ["dome"]
    assert "ridge" not in add_ons.get("steel", [])


@pytest.mark.parametrize("sku", ["", "0", "a,b", "'=1+1", "id:12", "50%20", "<b>", "a  b", "GAS"])
def test_a_sku_that_woocommerce_could_misread_gives_way_to_the_id(sku):
    export = woocommerce_export(steel={"SKU": sku})
    orders = ORDERS.replace({"item": {"steel": "steel Pegs"}})
    related(orders, catalogue=export, format="woocommerce", score="chi-square", out="links.csv")
    rows = rows_of("links.csv")
    assert rows[0]["Cross-sells"] == "id:14, alloy"
    assert [row["Cross-sells"] for row in rows if row["ID"] == "14"] == ["ridge"]
    loaded("woocommerce", export)


@pytest.mark.parametrize("visibility", ["hidden", "search"])
def test_woocommerce_rows_go_by_sku_so_that_they_cannot_make_products(visibility):
    export = woocommerce_export(steel={"Visibility in catalog": visibility})
    rows = related(ORDERS, catalogue=export, format="woocommerce", top=1)
    assert rows.iloc[0].to_dict() == {"SKU": "ridge", "Cross-sells": "alloy", "Upsells": "dome"}


def test_a_woocommerce_link_to_a_variation_or_beyond_the_export_is_kept():
    rows = rows_of(woocommerce_export(ridge={"Cross-sells": r"gas-s, odd\, one, id:99"}))
    rows += [{"ID": 30, "Type": "variation", "SKU": "gas-s", "Name": "gas S", "Parent": "gas"}]
    table = related(ORDERS, catalogue=save(rows, "shop.csv"), format="woocommerce", top=4)
    assert table["Cross-sells"][0] == r"gas-s, odd\, one, id:99, steel"


def test_a_link_to_a_guarded_sku_is_not_added_a_second_time():
    export = woocommerce_export(steel={"SKU": "'-1"}, ridge={"Cross-sells": "gas, -1"})
    orders = ORDERS.replace({"item": {"steel": "steel Pegs"}})
    table = related(orders, catalogue=export, format="woocommerce", top=3)
    assert table["Cross-sells"][0] == "gas, id:14, alloy"


def test_products_of_one_title_are_told_apart_by_the_variant_that_was_ordered():
    pegs = {"steel": "Steel", "alloy": "Alloy"}
    export = shopify_export(**{h: {"Title": "Peg", "Option1 Value": v} for h, v in pegs.items()})
    orders = ORDERS.replace({"item": {handle: f"Peg - {value}" for handle, value in pegs.items()}})
    rows = related(orders, catalogue=export, format="shopify", top=2)
    assert rows[ADD_ONS][0] == "steel; alloy"


def test_an_export_without_stock_is_said_to_hide_what_is_sold_out(caplog):
    related(ORDERS, catalogue=shopify_export(), format="shopify")
    assert "sold-out" not in caplog.text
    related(ORDERS, catalogue=without("Variant Inventory Qty", "shop.csv"), format="shopify")
    assert "sold-out products may be offered" in caplog.text


def without(column, path):
    return save([{k: v for k, v in row.items() if k != column} for row in rows_of(path)], path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda: {"format": "magento"}, "choose from shopify, woocommerce"),
        (lambda: {"sold_out": True}, "goes with --format"),
        (lambda: {"format": "shopify"}, "name it with --catalogue"),
        (lambda: {"format": "shopify", "catalogue": woocommerce_export()}, "as Shopify exports"),
        (lambda: {"format": "shopify", "catalogue": pd.read_csv(shopify_export())}, "CSV file"),
        (
            lambda: {
                "format": "shopify",
                "catalogue": ROOT / "fixtures/files/shopify-products.json",
            },
            "as Shopify exports",
        ),
        (lambda: {"format": "shopify", "out": "links.xlsx"}, "only a .csv file"),
        (lambda: {"format": "shopify", "catalogue": shopify_export(), "out": "shop.csv"}, "inputs"),
        (lambda: {"format": "shopify", "evaluate": True}, "leave out --format"),
        (lambda: {"format": "shopify", "shop": "ours"}, "--shop stores the table"),
        (
            lambda: {"format": "shopify", "catalogue": without("Option1 Name", shopify_export())},
            "no 'Option1 Name' column",
        ),
        (
            lambda: {
                "format": "woocommerce",
                "catalogue": without("Upsells", woocommerce_export()),
            },
            "no 'Upsells' column",
        ),
        (
            lambda: {"format": "woocommerce", "catalogue": without("ID", woocommerce_export())},
            "lacks the products' IDs",
        ),
    ],
)
def test_what_could_not_be_loaded_safely_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        related(ORDERS, **({"out": "links.csv"} | options()))
    assert not Path("links.csv").exists()


@pytest.mark.parametrize("header", ["Handle", "Option1 Value", ADD_ONS])
def test_a_header_that_shopify_would_not_know_is_refused(header):
    export = Path(shopify_export())
    export.write_text(export.read_text().replace(header, header.upper(), 1))
    with pytest.raises(InputError, match="has been respelled"):
        related(ORDERS, catalogue=export, format="shopify")


def test_a_space_after_each_comma_does_not_get_into_the_options():
    export = Path(shopify_export())
    wanted = related(ORDERS, catalogue=export, format="shopify")
    export.write_text(export.read_text().replace(",", ", "))
    pd.testing.assert_frame_equal(related(ORDERS, catalogue=export, format="shopify"), wanted)


def test_a_catalogue_that_is_already_loaded_keeps_its_name(caplog):
    related(histories(*BASKETS, "ridge unknown"), catalogue=load(shopify_export(), None))
    assert "items that shop.csv does not list" in caplog.text


def test_a_stored_shop_is_no_export():
    import_catalogues(shopify_export(), shop="ours")
    with pytest.raises(InputError, match="as Shopify exports it"):
        related(ORDERS, catalogue="ours", format="shopify")
