"""The extractor, on made-up pages."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

from crawler.pages import macys
from crawler.pages.guards import UnreadableError, parse_html
from crawler.pages.listing import all_links, parse_listing
from crawler.pages.macys import parse_category
from crawler.pages.product_page import parse_product
from crawler.pages.urls import clean_url, is_within, page_key
from dataset.product import Product, Variant
from tests.support.pages import STOOL, URL, ld, read, tile


def links(product):
    names = (url.rpartition("/")[2] for url in product.related)
    return list(zip(names, product.related_kinds, strict=True))


def test_json_ld_with_references_variants_and_a_second_block():
    def variant(sku, price, state):
        offer = {
            "price": price,
            "priceCurrency": "eur",
            "availability": f"http://schema.org/{state}",
        }
        return {"@type": "Product", "sku": sku, "gtin13": "4006381333931", "offers": offer}

    crumbs = [
        {"position": 2, "name": "Seating", "item": "/seating"},
        {"position": 1, "name": "Start here", "item": "/"},
        {"position": 3, "name": "Oak Stool"},
    ]
    group = {
        "@type": ["ProductGroup"],
        "name": "Oak Stool",
        "productGroupID": "G7",
        "description": "&lt;p&gt;Solid &amp;amp; oiled.&lt;/p&gt;",
        "brand": {"@id": "#maker"},
        "image": {"url": "/stool.jpg"},
        "hasVariant": [variant("S-1", 59, "InStock"), variant("S-2", "49,50", "OutOfStock")],
        "isSimilarTo": {"url": "/product/ash-stool?utm_source=x"},
    }
    graph = [
        group,
        {"@id": "#maker", "name": "Corvo"},
        {"@type": "BreadcrumbList", "itemListElement": crumbs},
    ]
    score = {"ratingValue": 9, "bestRating": 10, "ratingCount": "1,204"}
    reviews = {"@type": "Product", "name": "Oak Stool", "aggregateRating": score}
    assert read(ld({"@graph": graph}) + ld(reviews)) == Product(
        id="G7",
        title="Oak Stool",
        description="Solid & oiled.",
        brand="Corvo",
        categories=("Seating",),
        related=("https://shop.example/product/ash-stool",),
        related_kinds=("similar",),
        price=49.5,
        currency="EUR",
        sku="S-2",
        gtin="4006381333931",
        url=URL,
        image="https://shop.example/stool.jpg",
        rating=4.5,
        review_count=1204,
        available=True,
        variants=(
            Variant("S-2", sku="S-2", gtin="4006381333931", price=49.5, available=False),
            Variant("S-1", sku="S-1", gtin="4006381333931", price=59, available=True),
        ),
    )


@pytest.mark.parametrize(
    "spoil",
    [
        lambda s: s + ";",
        lambda s: s + "}\n]]>",
        lambda s: f"//<![CDATA[\n{s}\n//]]>",
        lambda s: f"/*<![CDATA[*/{s}/*]]>*/",
        lambda s: f"<!-- {s} -->",
        lambda s: s.replace("Oak ", "Oak\n\t\x0b "),
        lambda s: s[:-1] + ",}",
        lambda s: s[:-1] + ', "color": "a \\d 12\\x"}',
        lambda s: s[:-1] + ', "color": "the 12" one", "weight": }',
        lambda s: s[:-1],
        lambda s: '{"@type": "WebSite"}' + s,
        lambda s: s.replace('"', "'"),
        lambda s: s.replace('"', "&quot;"),
    ],
)
def test_spoilt_json_ld_is_read_and_a_hopeless_block_costs_only_itself(spoil):
    hopeless = ld('{"@type": ') + ld("[" * 5000) + ld("[" * 5000 + "]" * 5000)
    found = read(hopeless + ld(spoil(json.dumps(STOOL))))
    assert (found.id, found.title, found.price) == ("S-1", "Oak Stool", 49)


def test_microdata():
    found = read(
        '<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Oak Stool</h1>'
        '<p itemprop="brand" itemscope><a itemprop="name" href="/corvo">Corvo</a></p>'
        '<p itemprop="offers" itemscope><b itemprop="price">1.299,00 €</b>'
        '<link itemprop="availability" href="https://schema.org/SoldOut"></p></div>' + tile("bench")
    )
    assert (found.brand, found.price, found.available, found.id) == ("Corvo", 1299, False, URL)


def test_open_graph():
    tags = {"og:title": "Oak Stool | Shop", "product:price:amount": "49", "product:brand": "Corvo"}
    found = read("".join(f'<meta property="{k}" content="{v}">' for k, v in tags.items()))
    assert (found.title, found.price, found.brand) == ("Oak Stool", 49, "Corvo")


def test_a_page_with_nothing_for_machines():
    found = read(
        '<title>Oak Stool - Shop</title><header><h1>Shop</h1><b class="cart-price">£3</b></header>'
        '<nav class="breadcrumb"><a href="/">Home</a><a href="/seating">Seating</a></nav>'
        "<main><div><div><h1>Oak Stool</h1><p>4.6 out of 5 (31 reviews)</p>"
        '<p class="price"><del>£60.00</del> £49<sup>95</sup></p><button>Add to basket</button>'
        '<div class="description"><p>Solid <b>oa</b>k seat.</p>Oiled.</div>'
        "<table><tr><th>Marke<td>Corvo<tr><th>EAN<td>4006381333931</table>Item no.: 77-1"
    )
    assert found == Product(
        id=URL,
        title="Oak Stool",
        description="Solid oak seat.\nOiled.",
        brand="Corvo",
        categories=("Seating",),
        price=49.95,
        list_price=60,
        currency="GBP",
        sku="77-1",
        gtin="4006381333931",
        url=URL,
        rating=4.6,
        review_count=31,
        available=True,
    )


@pytest.mark.parametrize(
    "html",
    [
        "<h1>About us</h1><p>Free delivery on every order over $50 since 1990.</p>",
        f"<h1>Stools</h1><ul>{tile('ash')}{tile('elm')}</ul>",
        f"<h1>Stools</h1><ul>{tile('ash')}</ul>",
        '<h1>Stools</h1><div class=card><a href="/a">Ash</a> <button>Buy now</button></div>',
        '<h1>Stools</h1><p><a href="/a">Ash</a> <span class=price>$5</span></p>',
        "<h1>Stools</h1>" + ld([STOOL | {"name": f"{n} Stools", "url": f"/{n}"} for n in "AB"]),
        "<h1>Stools</h1>" + ld({"@type": "ItemList", "itemListElement": [STOOL]}),
        '<h1>Page not found</h1><meta property="og:type" content="product">',
    ],
)
def test_pages_with_no_product_of_their_own(html):
    assert read(html) is None


def test_panels_have_kinds_and_lend_the_page_nothing():
    panels = {
        "Frequently bought together": ["oil"],
        "Recently viewed": ["lamp"],
        "Kunden kauften auch": ["ash", "oak-stool", "elm"],
        "Related articles": ["care"],
        "Sponsored products related to this item": ["advert"],
    }
    html = "".join(
        f"<h2>{h}</h2><ul>{''.join(map(tile, names))}</ul>" for h, names in panels.items()
    )
    found = read(
        f"<h1>Oak Stool</h1><button>Add to cart</button>{html}"
        f'<section class="related products"><h2>Related products</h2>{tile("ash")}{tile("rug")}'
        '</section><footer><a href="/product/gift-card"><img></a></footer>'
    )
    assert links(found) == [
        ("oil", "bought_together"),
        ("ash", "also_shopped"),
        ("elm", "also_shopped"),
        ("rug", "filler"),
    ]
    assert (found.title, found.price, found.sku) == ("Oak Stool", None, "")


@pytest.mark.parametrize(
    "panel",
    [
        f'<a href="#more">Similar items</a><p>Text</p><div id="more">{tile("ash")}</div>',
        f'<div class="similar-products"><h2>Svipaðar vörur</h2>{tile("ash")}</div>',
        '<h2>Similar items</h2><li><a href="/product/ash">Ash</a><li><a href="/all">See all</a>',
        f'<h3>Similar items</h3><a href="//r.example/click?to={URL[:-9]}ash"><img></a>',
        f"<h2>Similar items</h2>{tile('ash')}<h2>New in</h2>{tile('x')}{tile('y')}",
    ],
)
def test_panels_in_other_shapes(panel):
    assert links(read(f"{ld(STOOL)}<h1>Oak Stool</h1>{panel}")) == [("ash", "similar")]


ROW = f"<ul>{tile('ash stool')}{tile('elm stool')}{tile('yew stool')}</ul>".replace(
    "/product/", "/"
)


@pytest.mark.parametrize("heading", ["<h2>Kannski viltu líka</h2>", ""])
def test_a_row_of_tiles_is_a_panel_whatever_its_heading(heading):
    found = read(f"<h1>Oak Stool</h1><button>Add to cart</button><div>{heading}{ROW}</div>")
    assert links(found) == [(f"{wood} stool", "related") for wood in ("ash", "elm", "yew")]
    assert found.price is None


@pytest.mark.parametrize(
    "row",
    [
        f"<h2>Recently viewed</h2><a href=/all>See all</a>{ROW}",
        f"<h2>Best sellers</h2>{ROW}",
        f"<div class=mega-menu>{ROW}</div>",
        f"<div class=colour-swatches>{ROW}</div>",
        f"<footer>{ROW}</footer>",
        ROW.replace("<h3", "<i>Sponsored</i><h3"),
        ROW.replace("$5.00", "Read on"),
    ],
)
def test_rows_of_tiles_that_are_no_panels(row):
    assert links(read(f"{ld(STOOL)}<h1>Oak Stool</h1>{row}")) == []


def test_platforms_pages_get_the_ids_of_their_exports():
    shopify = Selector(f'<meta name="shopify-digital-wallet">{ld(STOOL)}')
    assert parse_product(shopify, "https://a.example/products/oak").id == "oak"
    assert read(f'<body class="single-product postid-12">{ld(STOOL)}').id == "12"


@pytest.mark.parametrize(
    ("written", "currency", "price"),
    [("1,299.50", "", 1299.5), ("24.990", "CLP", 24990), ("24.990", "KWD", 24.99), ("0", "", None)],
)
def test_prices(written, currency, price):
    assert (
        read(ld(STOOL | {"offers": {"price": written, "priceCurrency": currency}})).price == price
    )


def test_urls():
    assert page_key("http://www.a.example/p/?b=2&utm_x=1&a=1#top") == page_key(
        "https://a.example/p?a=1&b=2"
    )
    assert (
        clean_url("https://a.example/index.php?id=7&gclid=x") == "https://a.example/index.php?id=7"
    )
    assert is_within("https://m.a.example/", "http://www.a.example", subdomains=True)
    for other in ("https://nota.example/", "https://a.example.org/", "https://a.example:8443/"):
        assert not is_within(other, "https://a.example", subdomains=True)


KEYS = st.sampled_from(
    "@id @type @graph name url offers price brand image hasVariant aggregateRating ratingValue "  # noqa: SIM905
    "reviewCount isRelatedTo category itemListElement item availability sku".split()
)
ODD = st.sampled_from(
    ["Product", "BreadcrumbList", "http://[", "//a:b", "\ud800", "9" * 400, "<b>"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8) | ODD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=6),
)


@given(st.dictionaries(KEYS, VALUES, max_size=12))
def test_no_shape_of_data_breaks_a_parser(data):
    html = ld(data) + ld(data | {"@type": "Product", "name": "Oak Stool", "url": URL})
    for parse in (parse_product, macys.parse_product):
        if product := parse(parse_html(html), URL):
            assert repr(product).encode()
            assert product.price is None or 0 < product.price < 1e12
            assert product.rating is None or 0 < product.rating <= 5
    assert parse_category(parse_html(html), URL).entries == []


def test_a_page_that_would_take_for_ever_is_given_up(monkeypatch):
    monkeypatch.setattr("crawler.pages.guards.MAX_CPU_SECONDS", 0.01)
    with pytest.raises(UnreadableError, match="seconds to read"):
        read("<h1>Oak Stool</h1>" + "<h2>Similar items</h2><p>" * 20_000)


def test_a_brand_that_is_a_link_is_no_tile():
    page = '<h1>Oak Stool</h1><b>$5</b><ul><li>Brand: <a href="/corvo">Corvo</a></ul>'
    assert read(page).brand == "Corvo"


def test_a_parser_leaves_its_selector_as_it_was():
    selector = Selector(f"{ld(STOOL)}<h1>Oak Stool</h1><h2>Similar items</h2>{tile('ash')}")
    before, product = selector.get(), parse_product(selector, URL)
    for parse in (macys.parse_product, parse_category, parse_listing, all_links):
        parse(selector, URL)
    assert selector.get() == before
    assert parse_product(selector, URL) == product
    assert links(product) == [("ash", "similar")]


def test_a_page_nested_too_deep_is_refused_rather_than_read_in_part():
    with pytest.raises(UnreadableError, match="nested more than"):
        parse_product(Selector(ld(STOOL) + "<div>" * 3000), URL)


def test_stray_tags_cost_nothing_that_a_browser_shows():
    late_body = '<p>Notice</p><body class="single-product postid-12">'
    found = read(f"{late_body}<h1>Oak\x0b Stool</h1></body></html><b>$5</b>Brand: Cor\x01vo")
    assert (found.id, found.title, found.price) == ("12", "Oak Stool", 5)
