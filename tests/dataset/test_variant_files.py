"""Variants, sales and drafts in made-up files."""

import json
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dataset.errors import InputError
from dataset.io.catalogues.reading import catalogue_from_frame, read_catalogue
from tests.support.catalogues import cells_of, read_text
from tests.support.places import ROOT

FILES = ROOT / "fixtures" / "files"

SHOPIFY = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price,\
Variant Compare At Price,Variant Barcode,Image Src,Status
wash,Wash,Scent,Lime,Volume,1 l,30,36,4006381333931,c.jpg,active
wash,,,Lime,,250 ml,10,,5901234123457,b.jpg,
wash,,,Sample,,5 ml,0,,,,
wash,,,,,,,,,a.jpg,
cap,Cap,Farbe,Rot,Größe,M,12,,,,archived
comb,Comb,Title,Default Title,,,3,4,,,active
comb,,,,,,,,,d.jpg,
"""
GROUPED = """\
id,title,variant_of,colour,size,price,related
tee,Tee,,Navy,,19,
tee-s,Tee S,tee,,S,20,wash-1
tee-m,Tee M,tee,,M,,cap
wash-1,Lime Wash 1 l,wash,,,30,
wash-2,Lime Wash 250 ml,wash,,,10,tee-s
cap,Cap,,Red,,5,
"""
REPEATED = "id,title,size,price\nwash,Wash,1 l,30\nwash,Wash,250 ml,10\ncap,Cap,M,5\n"


def test_shopify_rows_are_variants_or_images():
    shop = read_text(SHOPIFY).catalogue
    assert cells_of(shop.variants, "product_id id size colour pack_quantity price list_price") == [
        ["cap", "Rot / M", "M", "Rot", "", 12, None],
        ["comb", "", "", "", "", 3, 4],
        ["wash", "Lime / 1 l", "1 l", "", "1 l", 30, 36],
        ["wash", "Lime / 250 ml", "250 ml", "", "250 ml", 10, None],
        ["wash", "Sample / 5 ml", "5 ml", "", "5 ml", 0, None],
    ]
    assert shop.variants["options"][2] == "Scent: Lime; Volume: 1 l"
    assert cells_of(shop.products, "id price gtin image published") == [
        ["cap", 12, "", "", False],
        ["comb", 3, "", "d.jpg", True],
        ["wash", 10, "5901234123457", "c.jpg", True],
    ]


def test_shopifys_json_and_csv_give_the_same_variants():
    options = [{"name": "Scent"}, {"name": "Volume"}]
    variants = [
        {"option1": "Sample", "option2": "5 ml", "price": "0.00"},
        {"option1": "Lime", "option2": "250 ml", "price": "10", "barcode": "5901234123457"},
        {"option1": "Lime", "option2": "1 l", "price": "30", "barcode": "4006381333931"},
    ]
    variants[2]["compare_at_price"] = "36.00"
    cap = {"options": [{"name": "Farbe"}, {"name": "Größe"}], "status": "archived"}
    comb = {"title": "Default Title", "price": "3", "compare_at_price": "4"}
    products = [
        {"handle": "wash", "options": options, "variants": variants},
        {"handle": "cap", "variants": [{"option1": "Rot", "option2": "M", "price": 12}]} | cap,
        {"handle": "comb", "variants": [comb]},
    ]
    shop = read_text(json.dumps(products), "shop.json").catalogue
    pd.testing.assert_frame_equal(shop.variants, read_text(SHOPIFY).catalogue.variants)
    assert shop.published().ids.tolist() == ["comb", "wash"]


def test_woocommerce_json_has_variations_with_or_without_their_records():
    def record(number, price, **fields):
        prices = {"price": price, "regular_price": "1500"} | fields.pop("prices", {})
        return {"id": number, "permalink": "", "prices": prices, "is_in_stock": True} | fields

    def listed(*numbers):
        size = [{"name": "Size", "terms": [{"slug": "xl", "name": "X-Large"}]}]
        chosen = [{"name": "Size", "value": "xl"}]
        return {
            "attributes": size,
            "variations": [{"id": n, "attributes": chosen} for n in numbers],
        }

    ranged = {"price_range": {"min_amount": "900", "max_amount": "1500"}}
    records = [
        record(11, "1500", type="variation", parent=1, is_in_stock=False),
        record(1, "1500", prices=ranged, **listed(11)),
        record(2, "900", prices=ranged, **listed(21)),
        record(3, "900", **listed(31)),
    ]
    shop = read_text(json.dumps(records), "shop.json").catalogue
    assert cells_of(shop.variants, "id size price list_price available") == [
        ["11", "X-Large", 15, None, False],
        ["21", "X-Large", None, None, None],
        ["31", "X-Large", 9, 15, None],
    ]
    assert cells_of(shop.products, "price available") == [[15, False], [9, True], [9, True]]


def test_rows_that_name_their_product():
    shop = read_text(GROUPED).catalogue
    assert cells_of(shop.variants, "product_id id size colour price") == [
        ["cap", "", "", "Red", 5],
        ["tee", "tee-m", "M", "Navy", 19],
        ["tee", "tee-s", "S", "Navy", 20],
        ["wash", "wash-1", "1 l", "", 30],
        ["wash", "wash-2", "250 ml", "", 10],
    ]
    assert cells_of(shop.to_frame(), "title related") == [
        ["Cap", []],
        ["Tee", ["cap", "wash"]],
        ["Lime Wash", ["tee"]],
    ]


def test_the_row_that_others_name_may_be_a_variant_itself():
    shop = read_text("id,title,variant_of,size,price\n1,Tee,,S,10\n2,Tee,1,M,12\n").catalogue
    assert cells_of(shop.variants, "id size price") == [["1", "S", 10], ["2", "M", 12]]


def test_rows_with_one_id_and_title_are_variants_if_their_options_differ():
    assert cells_of(read_text(REPEATED).catalogue.variants, "id price") == [
        ["", 5],
        ["1 l", 30],
        ["250 ml", 10],
    ]
    for clash in ("wash,Soap,2 l,4\n", "wash,Wash,1 l,31\n"):
        with pytest.raises(InputError, match="id 'wash' has another"):
            read_text(REPEATED + clash)


def test_a_record_may_list_its_variants():
    variants = [{"SKU": "b", "color": "Red", "price": "4,50"}, {"SKU": "a", "color": "Tan"}]
    record = {"id": 1, "title": "Cap", "variants": variants}
    from_json = read_text(json.dumps(record), "shop.json").catalogue
    for shop in (from_json, catalogue_from_frame("shop", pd.DataFrame([record]))):
        assert cells_of(shop.variants, "id sku price") == [["Red", "b", 4.5], ["Tan", "a", None]]
    assert read_text("id,title,variants\n1,Cap,3\n").catalogue.variants["id"].tolist() == [""]


@pytest.mark.parametrize(
    "text",
    [SHOPIFY, GROUPED, REPEATED]
    + [(FILES / name).read_text("utf-8") for name in ("woocommerce.csv", "magento.csv", "etsy.csv")]
    + [(FILES / "merchant.tsv").read_text().replace('"', "").replace("\t", "|")],
    ids=lambda text: text[:12],
)
@settings(max_examples=8)
@given(random=st.randoms(use_true_random=False))
def test_shuffled_rows_give_the_same_catalogue(text, random):
    header, *rows = text.splitlines()
    random.shuffle(rows)
    shuffled = read_text("\n".join([header, *rows, ""])).catalogue
    pd.testing.assert_frame_equal(shuffled.to_frame(), read_text(text).catalogue.to_frame())


@pytest.mark.parametrize("text", [SHOPIFY, GROUPED, REPEATED], ids=lambda text: text[:12])
def test_a_file_pasted_twice_gives_each_variant_once(text):
    once, twice = (read_text(text * times).catalogue.to_frame() for times in (1, 2))
    pd.testing.assert_frame_equal(once, twice)


@pytest.mark.parametrize(
    ("header", "cell", "column", "value"),
    [
        ("Weight (kg)", "1.5", "size", "1.5 kg"),
        ("weight", "500 g", "size", "500 g"),
        ("weight", "500", "size", ""),
        ("Pack quantity", "6", "size", "6 pack"),
        ("PrimaryColor", "Beige", "colour", "Beige"),
        ("EAN", "4006381333931.0", "gtin", "4006381333931"),
        ("EAN", "4.006.381.333.931", "gtin", "4006381333931"),
        ("Gender", "Unisex", "gender", "Unisex"),
        ("Status", "Draft", "published", False),
        ("Status", "Sold out", "published", True),
        ("Published", "no", "published", False),
        ("Published", "1998-04-01", "published", True),
        ("Price (INR)", "1200", "currency", "INR"),
        ("price_usd", "$12", "currency", "USD"),
        ("priceGBP", "12", "currency", "GBP"),
        ("Preis in €", "12", "currency", "EUR"),
        ("SEK Price", "12", "price", 12),
        ("Price", "¥1200", "currency", "¥"),
        ("Price VAT", "12", "price", None),
        ("Discounted price", "12", "price", 12),
        ("Stock", "0", "available", False),
        ("Stock", "Matt card", "available", None),
        ("In stock", "12", "available", True),
        ("Status", "Sold out", "available", False),
        ("Status", "0", "available", None),
    ],
)
@pytest.mark.parametrize("name", ["shop.csv", "shop.json"])
def test_a_plain_tables_column(name, header, cell, column, value):
    record = {"id": "1", "title": "Cap", header: cell}
    text = f"id,title,{header}\n1,Cap,{cell}\n" if name == "shop.csv" else json.dumps(record)
    assert cells_of(read_text(text, name).catalogue.products, column) == [[value]]


@pytest.mark.parametrize(
    ("day", "prices"), [(9, [10, None]), (10, [4, 10]), (20, [4, 10]), (21, [10, None])]
)
def test_a_sale_counts_on_its_days(day, prices):
    woocommerce = (
        "ID,Type,Name,Parent,Date sale price starts,Date sale price ends,Sale price,Regular price\n"
        "1,simple,Tin,,2030-05-10 0:00:00,2030-05-20 23:59:59,4,10\n"
    )
    merchant = (
        "id,title,link,image_link,price,sale_price,sale_price_effective_date\n"
        "1,Tin,,,10 EUR,4 EUR,2030-05-10T00:00-0800/2030-05-20T23:59-0800\n"
    )
    magento = (
        "sku,store_view_code,name,price,special_price,special_price_from_date,"
        "special_price_to_date\n1,,Tin,10,4,5/10/30,5/20/30\n"
    )
    for text in (woocommerce, merchant, magento):
        shop = read_text(text, day=date(2030, 5, day)).catalogue
        assert cells_of(shop.products, "price list_price") == [prices]


def test_an_export_without_the_newer_columns_is_still_taken_as_it_stands():
    shop = catalogue_from_frame("shop", pd.DataFrame({"id": ["1"], "title": ["x"]}))
    older = shop.to_frame().loc[:, :"available"].assign(title="<b>Mug</b> &amp;")
    Path("older.json").write_text(older.to_json(orient="records"))
    assert cells_of(read_catalogue("older.json").products, "title published") == [
        ["<b>Mug</b> &amp;", True]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "id,title,size,unit,price\nw,Wash,250,ml,10\nw,Wash,1000,ml,30\n",
        "id,title,weight,weight_unit,price\nw,Wash,250,ml,10\nw,Wash,1000,ml,30\n",
        "Handle,Title,Option1 Name,Option1 Value\nw,Wash,Volume (ml),250\nw,,,1000\n",
    ],
)
def test_a_bare_number_takes_the_unit_beside_it(text):
    assert read_text(text).catalogue.variants["pack_quantity"].tolist() == ["1000 ml", "250 ml"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Handle,Title,Option1 Value\na,Hat,Default Title\na,Boot,Default Title\n", "title"),
        ("id,variant_id,title\na,,Hat\na,,Boot\n", "title"),
        ("id,variant_id,title,price\na,s,Hat,5\na,s,Hat,6\n", "price"),
        ("id,title,size,price\na,Hat,S,10 USD\na,Hat,M,900 JPY\n", "currency"),
    ],
)
def test_rows_that_contradict_each_other_are_not_folded(text, column):
    with pytest.raises(InputError, match=f"line 3: id 'a' has another {column} on line 2"):
        read_text(text)


def test_listed_variants_may_name_their_options_and_share_the_products_price():
    variants = [
        {"options": {"Size": "S", "Color": "Red"}},
        {"options": [{"name": "Size", "value": "M"}], "price": 7, "available": False},
        {"color": "Blue", "price": 6},
    ]
    record = {"id": "1", "title": "Cap", "price": 5, "variants": variants}
    shop = read_text(json.dumps(record), "shop.json").catalogue
    assert cells_of(shop.variants, "id size colour price") == [
        ["Blue", "", "Blue", 6],
        ["M", "M", "", 7],
        ["Red / S", "S", "Red", 5],
    ]
    assert cells_of(shop.products, "price available") == [[5, None]]


def test_shopifys_lone_free_variant_is_no_price_and_its_admin_json_gives_stock():
    variant = {"price": "0.00", "inventory_management": "shopify", "inventory_quantity": 0}
    as_json = json.dumps({"handle": "a", "title": "Rug", "variants": [variant]})
    as_csv = "Handle,Title,Variant Price,Variant Inventory Qty\na,Rug,0.00,0\n"
    for read in (read_text(as_json, "shop.json"), read_text(as_csv)):
        assert cells_of(read.catalogue.products, "price available") == [[None, False]]


def test_a_sale_that_is_over_does_not_count_however_its_dates_are_saved():
    woocommerce = (
        "ID,Type,Name,Parent,Date sale price ends,Sale price,Regular price\n"
        "1,simple,Tin,,10.02.2030 23:59,4,10\n"
    )
    merchant = "id,title,price,sale_price,sale_price_effective_date\n1,Tin,10,4,/2030-02-10\n"
    for text in (woocommerce, merchant):
        assert read_text(text, day=date(2030, 5, 1)).catalogue.products["price"].tolist() == [10]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("title", "titles"),
    [
        ("Steel kettle", {"7": "Steel kettle", "group:7": "Wool hat"}),
        ("Wool hat", {"7": "Wool hat"}),
    ],
)
def test_a_feeds_item_with_a_groups_id_is_its_parent_only_by_title(tmp_path, order, title, titles):
    rows = [f"7,,{title},,30 USD", "8,7,Wool hat S,S,10 USD", "9,7,Wool hat M,M,12 USD"]
    path = tmp_path / "feed.csv"
    path.write_text(
        "\n".join(["id,item_group_id,title,size,price,link", *(f"{row}," for row in rows[::order])])
    )
    shop = read_catalogue(path)
    assert dict(zip(shop.ids, shop.products["title"], strict=True)) == titles
    assert list(shop.variants["price"]) == [30, 10, 12][-len(titles) - 1 :]
