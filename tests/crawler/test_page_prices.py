"""The price and brand that a page shows, in made-up imitations of common layouts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.pages import STOOL, ld, read, tile


def shown(body, head="", title="Oak Stool"):
    return read(f"{head}<main><h1>{title}</h1>{body}<button>Add to cart</button></main>")


def prices(product):
    return product.price, product.list_price


@pytest.mark.parametrize(
    "body",
    [
        "<p class=price><del>$60.00</del> <ins>$40.00</ins></p>",
        "<p>Was $60.00, now $40.00</p>",
        "<p>RRP: <b>£60</b></p><p>£40</p>",
        "<table><tr><td>List Price:<td><span>$60.00</span><tr><td>Price:<td><span>$40.00</span>"
        "<tr><td>You Save:<td><span class=price>$20.00 (33%)</span></table>",
        "<div><span class=x1>60 ₽</span><span class=x2>40 ₽</span><span>-33%</span></div>",
        "<div><div class=x1>₹40</div><div class=x2>₹60</div><div>33% off</div></div>",
        "<span class=oldPrice>60,00 €</span><span class=newPrice>40,00 €</span>",
        "<p><span>Regular price</span><span>$60</span><span>Sale price</span><span>$40</span>",
        "<span class=price data-strike=true><span>$60.00</span></span><span class=price>"
        "<span>$</span><span>40<span>.</span></span><span>00</span></span>",
        "<div class=price-original>US $60.00 - 75.00</div><div class=price>US $40.00 - 50.00</div>",
        "<p><span style='text-decoration: line-through'>60 kr</span> 40 kr</p>",
        "<p>UVP 60,- €</p><p>40,- € inkl. MwSt. zzgl. Versand</p>",
    ],
)
def test_a_sale_price_and_its_list_price(body):
    assert prices(shown(body)) == (40, 60)


@pytest.mark.parametrize(
    "other",
    [
        "<p class=price>Member price: $28</p>",
        "<p class=club-price>$28</p>",
        "<p class=price>$28 with Clubcard</p>",
        "<p class=price hidden>$28</p>",
        "<div style='display: none'><div><div><div><p class=price>$28</div></div></div></div>",
        "<p class='price d-none'>$28</p>",
        "<p class=price>Save $28</p>",
        "<p class=price>$28 off</p>",
        "<p class=price>-$28</p>",
        "<p class=price>+ $28 shipping</p>",
        "<p><span>Delivery:</span><span class=price>$28</span></p>",
        "<p><span class=price>$28</span><span>/month</span></p>",
        "<p class=price>12 x $28</p>",
        "<p>or 4 payments of <span class=price>$28</span></p>",
        "<p class=price>$28 / kg</p>",
        "<p class=price>$28 excl. VAT</p>",
        "<p>Free delivery on orders over <b>$28</b></p>",
        f"<ul>{tile('ash', '$28')}</ul>",
    ],
)
def test_other_amounts_are_not_the_price_on_either_side_of_it(other):
    price = "<p class=price>$40</p>"
    assert prices(shown(other + price)) == prices(shown(price + other)) == (40, None)


@pytest.mark.parametrize(
    ("body", "price"),
    [
        ("<p>£0.085</p>", 0.085),
        ("<p>£2.415</p>", 2.415),
        ("<p>12.750 KWD</p>", 12.75),
        ("<p>$3.499</p>", 3499),
        ("<p>$3.499</p><p>Delivery: $4.50</p>", 3.499),
        ("<p>1.299 €</p>", 1299),
        ("<p>Rs 23,450</p>", 23450),
        ("<p><span>1 299</span><span>₽</span></p>", 1299),
        ("<p>1.299<sup>95</sup> €</p>", 1299.95),
        ("<p>19€<sup>99</sup></p>", 19.99),
        ("<p><span>19</span><span>€99</span></p>", 19.99),
        ("<p><span>R$</span><span>1.299</span><span>,</span><span>90</span></p>", 1299.9),
        ("<p><b>4.5</b><span><i>€</i><i>19</i></span></p>", 19),
        ("<p><b>$200</b><span>12</span><span>bids</span></p>", 200),
        ("<p>35,00 – 37,50 zł</p>", 35),
        ("<p>$10 - $20</p>", 10),
        ("<p>1,980円</p>", 1980),
        ("<p class=price>49.00</p>", 49),
        ("<p class=price-old>$49</p>", 49),
        ("<p class=price>£12 per kg</p>", 12),
        ("<p class='price hidden md:block'>$49</p>", 49),
        ("<p>Free shipping</p><p>$49</p>", 49),
        ("<p>RRP £60</p><p>Sign in to see our price</p>", None),
        ("<p class=price><s>$60</s></p>", None),
        ("<p class=price>$0.00</p>", None),
    ],
)
def test_amounts(body, price):
    assert shown(body).price == price


def test_a_deal_with_several_offers_has_the_price_of_its_first():
    offers = (("One night", 90, 45), ("Two nights", 170, 80))
    rows = "".join(
        f"<li><h3>{n}</h3><s>${was}</s><b>${now}</b><i>50% off</i>" for n, was, now in offers
    )
    assert prices(shown(f"<ul>{rows}</ul>")) == (45, 90)


@pytest.mark.parametrize(
    ("declared", "body", "expected"),
    [
        (250, "<p class=price><del>$250.00</del> <ins>$200.00</ins></p>", (200, 250)),
        (200, "<p class=price><del>$250.00</del> <ins>$200.00</ins></p>", (200, 250)),
        (180, "<p>Members: $180</p><p class=price>$200</p>", (200, None)),
        (180, "<p class=price>£216</p><p>£180 ex VAT</p>", (216, None)),
        (19900, "<p class=price>$199.00</p>", (199, None)),
        ("1.299", "<p class=price>1.299,00 €</p>", (1299, None)),
        (150, "<p class=price><del>$250.00</del> <ins>$200.00</ins></p>", (150, None)),
        (
            250,
            "<p class=price>$250</p><div><p><del>$250</del> $200 with code OAK</div>",
            (250, None),
        ),
    ],
)
def test_metadata_yields_only_where_the_page_explains_its_price(declared, body, expected):
    assert prices(shown(body, ld(STOOL | {"offers": {"price": declared}}))) == expected


PARTS = [
    "$",
    "€",
    "1",
    "99",
    ".",
    ",",
    "-",
    " ",
    "<b>",
    "</b>",
    "<sup>",
    "<p class=price>",
    "\u200e",
    "kr",
]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_no_markup_breaks_the_reading_of_amounts(body):
    price, list_price = prices(shown(body))
    assert price is None or 0 < price < (list_price or 1e12)


SHOP = '<meta property="og:site_name" content="Sitwell">'
BRANDS = "<nav><a href=/a-z>Brands</a></nav>"
CRUMBS = "<p class=breadcrumb><a href=/seating>Seating</a></p>"


@pytest.mark.parametrize(
    ("head", "body", "brand"),
    [
        ("", "<a id=bylineInfo href=/stores/7>Visit the Corvo Store</a>", "Corvo"),
        ("", "<a href=/brands/corvo><img alt=Corvo></a>", "Corvo"),
        ("", "<p class=product-vendor>by Corvo</p>", "Corvo"),
        ("", '<script>track({"brand": "Corv\\u00f6"})</script>', "Corvö"),
        ("", '<script>track([{brand: "Corvo"}, {brand: "Holt"}])</script>', ""),
        ("", "<p>Brand: Does not apply</p>", ""),
        ("<nav><a href=/brands/holt>Holt</a></nav>", "", ""),
        ("<html lang=de><p><a href=/oak>Oak</a></p>", "", ""),
        ("<nav><a href=/oak>Oak</a></nav>", "", ""),
        ("<p class=breadcrumb><a href=/oak>Oak</a></p>", "<p>Made of oak and wax.</p>", ""),
        (SHOP + ld(STOOL | {"brand": "Sitwell"}), "", "Sitwell"),
        (SHOP + ld(STOOL | {"brand": "Sitwell"}), "<p>Brand: Corvo</p>", "Corvo"),
        (SHOP + BRANDS + ld(STOOL | {"brand": "Sitwell.com"}), "", ""),
        (CRUMBS + ld(STOOL | {"brand": "Seating"}), "<p>Our seating is oiled.</p>", ""),
        (CRUMBS + ld(STOOL | {"brand": "Corvo"}), "<p>Manufacturer: Holt Ltd</p>", "Corvo"),
    ],
)
def test_brands(head, body, brand):
    assert shown(body, head).brand == brand


def test_the_title_confirms_a_brand_that_is_otherwise_in_doubt():
    script = '<script>track([{brand: "Holt"}, {brand: "Corvo"}])</script>'
    for head in (script, "<p>Make</p><p>Corvo</p>", "<p><a href=/corvo>Corvo</a></p>"):
        assert shown("", head, "Corvo Oak Stool").brand == "Corvo"
