"""What each platform writes in its own way, in made-up files."""

import json

import pandas as pd
import pytest

from dataset.errors import InputError
from tests.support.catalogues import cells_of, read_text
from tests.support.places import ROOT

FILES = ROOT / "fixtures" / "files"

WOOCOMMERCE_ROWS = """\
1,variable,C,Coat,1,1,,,Wear > Coats,,T,"Fenwick\\, Ltd.",Size,"S, L, XL"
2,variation,C-S,Coat - S,1,0,"69,9","79,9",,C,,,Size,S
3,variation,C-L,Coat - L,1,1,,"84,9",,C,,,Size,L
4,variation,C-X,Coat - XL,0,1,,5,,C,,,Size,XL
5,simple,T,Tin,-1,1,,"9,5",Kitchen,,,"Tarn, Tarn > Tarn Kids",,
"""
WOOCOMMERCE_HEADERS = [
    "ID,Type,SKU,Name,Published,In stock?,Sale price,Regular price,Categories,Parent,Upsells,"
    "Brands,Attribute 1 name,Attribute 1 value(s)",
    "ID,Typ,Artikelnummer,Name,Veröffentlicht,Vorrätig?,Angebotspreis,Regulärer Preis,Kategorien,"
    "Übergeordnetes Produkt,Zusatzverkäufe,Marken,Attribut 1 Name,Attribut 1 Wert(e)",
    "ID,Type,UGS,Nom,Publié,En stock ?,Tarif promo,Tarif régulier,Catégories,Parent,"
    "Produits suggérés,Marques,Nom de l’attribut 1,Valeur(s) de l’attribut 1",
    "ID,Tipo,SKU,Nombre,Publicado,¿Existencias?,Precio rebajado,Precio normal,Categorías,Superior,"
    "Ventas dirigidas,Marcas,Nombre del atributo 1,Valor(es) del atributo 1",
]


@pytest.mark.parametrize("header", WOOCOMMERCE_HEADERS, ids=["en", "de", "fr", "es"])
def test_woocommerce_in_the_admins_language(header):
    shop = read_text(f"{header}\n{WOOCOMMERCE_ROWS}").catalogue
    assert cells_of(shop.to_frame(), "id brand price list_price available published related") == [
        ["1", "Fenwick, Ltd.", 69.9, 79.9, True, True, ["5"]],
        ["5", "Tarn", 9.5, None, False, False, []],
    ]
    assert cells_of(shop.published().variants, "id size available") == [
        ["2", "S", False],
        ["3", "L", True],
    ]


@pytest.mark.parametrize("is_recent", [False, True])
def test_a_full_woocommerce_export_is_read_in_any_language(is_recent):
    english = (
        "ID,Type,SKU,GTIN,Name,Published,-,-,Short description,Description,Date sale price starts,"
        "Date sale price ends,-,-,In stock?,-,Low,-,-,(kg),(cm),(cm),(cm),-,-,Sale price,"
        "Regular price,Categories,-,-,Images,-,-,Parent,-,Upsells,Cross-sells,-,-,-"
    )
    names = [name for name in english.split(",") if is_recent or name not in ("GTIN", "Low")]
    few = read_text(f"{WOOCOMMERCE_HEADERS[0]}\n{WOOCOMMERCE_ROWS}").catalogue
    full = pd.read_csv("shop.csv", dtype=str).reindex(columns=names)
    full.columns = [f"ሀ{n} {name * (name[0] in '(G')}" for n, name in enumerate(names)]
    shop = read_text(full.to_csv(index=False)).catalogue
    columns = "id title price list_price available published related categories"
    assert cells_of(shop.to_frame(), columns) == cells_of(few.to_frame(), columns)


def test_woocommerce_columns_may_have_been_moved():
    shop = read_text(f"{WOOCOMMERCE_HEADERS[1]}\n{WOOCOMMERCE_ROWS}").catalogue
    moved = pd.read_csv("shop.csv", dtype=str).iloc[:, ::-1].to_csv(index=False)
    pd.testing.assert_frame_equal(read_text(moved).catalogue.to_frame(), shop.to_frame())


@pytest.mark.parametrize("name", ["etsy.csv", "magento.csv", "shopify.csv", "woocommerce.csv"])
def test_an_export_without_rows_is_refused(name):
    with pytest.raises(InputError, match="holds no products"):
        read_text((FILES / name).read_text("utf-8").partition("\n")[0])


def test_woocommerce_variations_are_never_products():
    read = read_text("ID,Type,Name,Published,Regular price\n1,variable,A,1,\n2,variation,B,1,3\n")
    assert (len(read.catalogue), read.skipped) == (1, {"a variation without its product": 1})


def test_magento():
    read = read_text((FILES / "magento.csv").read_text("utf-8"))
    products = read.catalogue.to_frame()
    assert cells_of(products, "id title price list_price available published related") == [
        ["APRON", "Quay Apron", 22, None, True, True, ["JUG", "STRAP"]],
        ["BOWL", "Winter Bowl", 9, None, False, False, []],
        ["JUG", "Harbour Jug", 24, 29, True, True, ["APRON"]],
        ["STRAP", "Spare Strap", 2, None, False, False, []],
    ]
    assert cells_of(products, "brand description categories")[0] == [
        "Flaxen, Ltd.",
        "For cooks. Waxed linen.",
        ["Kitchen > Aprons", "Pots, pans/lids"],
    ]
    assert cells_of(read.catalogue.variants, "id colour size gtin available published")[:3] == [
        ["APRON-L", "Navy", "L", "", True, True],
        ["APRON-S", "Navy", "S", "4006381333931", False, True],
        ["APRON-X", "Red, faded", "L", "", True, False],
    ]
    assert read.skipped.total() == 1


def test_etsy():
    shop = read_text((FILES / "etsy.csv").read_text("utf-8")).catalogue
    assert cells_of(shop.products, "id price currency available") == [
        ["B-007", 9, "GBP", False],
        ["Harbour Print", 18.5, "GBP", True],
        ["Sea Glass (3.jpg)", 4, "GBP", True],
        ["Sea Glass (4.jpg)", 5, "GBP", True],
    ]
    assert cells_of(shop.variants, "size colour")[1:5] == [
        [size, colour] for size in ("A3", "A4") for colour in ("Blue", "Grey")
    ]


MERCHANT_XML = """<rss xmlns:g="http://base.google.com/ns/1.0"><item><g:id>a</g:id>
<g:structured_title><g:content>Mat: "Cork", 4</g:content>
<g:digital_source_type>default</g:digital_source_type></g:structured_title>
<g:product_type>Home > Pots, Pans</g:product_type><g:product_type>Sale > Mats</g:product_type>
<g:gtin>4006381333931</g:gtin><g:gtin>5901234123457</g:gtin>
<g:related_product><g:identifier>x:1</g:identifier><g:identifier_type>id</g:identifier_type>
<g:relationship_type>accessory</g:relationship_type></g:related_product>
<g:related_product>substitute:id:y</g:related_product></item></rss>"""
MERCHANT_TEXT = [
    {
        "structured_title": 'trained_algorithmic_media:"Mat: ""Cork"", 4"',
        "product_type": "Home > Pots, Pans, Sale > Mats",
        "gtin": "4006381333931,5901234123457",
        "related_product": 'accessory:id:"x:1",substitute:id:y',
    }.items(),
    [
        ("title", ""),
        ("structured_title(content:digital_source_type)", '"Mat: ""Cork"", 4":default'),
        ("product_type", "Home > Pots, Pans"),
        ("product_type", "Sale > Mats"),
        ("gtin", "4006381333931"),
        ("related_product(identifier:identifier_type:relationship_type)", '"x:1":id:accessory'),
        ("related_product(identifier:identifier_type:relationship_type)", "y:id:substitute"),
    ],
]


def _as_text_feed(cells):
    header, row = zip(("id", "a"), *cells, strict=True)
    return pd.DataFrame([row], columns=header).to_csv(sep="\t", index=False), "feed.tsv"


@pytest.mark.parametrize(
    "feed", [(MERCHANT_XML, "feed.xml"), *map(_as_text_feed, MERCHANT_TEXT)], ids=list("abc")
)
def test_merchant_attributes_with_parts_or_several_values(feed):
    products = read_text(*feed).catalogue.to_frame()
    assert cells_of(products, "title categories gtin related related_kinds") == [
        [
            'Mat: "Cork", 4',
            ["Home > Pots, Pans", "Sale > Mats"],
            "4006381333931",
            ["x:1", "y"],
            ["accessory", "substitute"],
        ]
    ]


def test_amazon_is_known_by_any_of_its_first_records():
    records = [
        {"asin": "B1", "title": "Brooch", "price": "$9.99 - $1,014.50"},
        {"asin": "B2", "title": "Hat", "also_buy": ["B1"]},
    ]
    shop = read_text("\n".join(map(json.dumps, records)), "meta.json").catalogue
    assert cells_of(shop.to_frame(), "price related") == [[9.99, []], [None, ["B1"]]]


def test_a_few_unreadable_cells_are_left_empty_and_counted():
    rows = "1,Mug,4,5,A\n2,Jug,POA,#DIV/0!,#REF!\n3,Cup,POA,4,B\n4,Tin,3,3,C\n"
    read = read_text(f"id,title,price,rating,brand\n{rows}")
    assert cells_of(read.catalogue.products, "price rating brand currency")[1] == [
        None,
        None,
        "",
        "",
    ]
    assert read.is_notable
    assert "in price: 2, the first on line 3: price 'POA'" in " ".join(read.remarks())
    assert len(list(read.warnings())) == 3


def test_many_unreadable_cells_are_refused():
    rows = (f"{n},Mug,{'ask' if n % 4 == 0 else 3}\n" for n in range(40))
    with pytest.raises(InputError, match=r"line 2: price 'ask' .* and 9 more"):
        read_text("id,title,price\n" + "".join(rows))


def test_a_price_column_that_is_not_read_is_named():
    read = read_text("id,title,Price incl. tax\n1,Mug,4\n")
    assert read.is_notable
    assert "--column price='Price incl. tax'" in next(read.warnings())


def test_a_price_column_beside_the_list_price_is_named():
    read = read_text("id,title,Shelf price,List price\n1,Mug,4,9\n")
    assert "--column price='Shelf price'" in next(read.warnings())


def test_a_formulas_error_is_no_id():
    with pytest.raises(InputError, match="line 2: the id is #N/A"):
        read_text("id,title\n#N/A,Mug\n")


def test_woocommerce_is_known_by_its_types_and_a_variation_by_its_name():
    text = (
        "ID,Type,Navn,Pris\n1,variable,Coat - long,\n2,variation,Coat - long - S,79\n"
        '3,variable,Coat,\n4,"variation, virtual",Coat,60\n5,simple,Coat - S,9\n'
    )
    shop = read_text(text, columns={"title": "Navn"}).catalogue
    assert cells_of(shop.variants, "product_id id price") == [
        ["1", "2", 79],
        ["3", "4", 60],
        ["5", "", 9],
    ]
