"""Pages of sizes and colours, merged into one product."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from crawler.variant_pages import are_alike, merge_pages
from dataset.product import Product, Variant

URL = "https://shop.example/oil"
MAIN = Product("OIL", "Argan oil", price=10, url=URL)
PAGES = {
    URL: MAIN,
    f"{URL}-250": replace(MAIN, title="Argan oil 250 ml", sku="A", price=10),
    f"{URL}-500": replace(MAIN, title="Argan oil 500 ml", sku="B", price=18),
    f"{URL}-500-again": replace(MAIN, title="Argan oil 500 ml", sku="B", price=18),
    f"{URL}?size=XL": replace(MAIN, sku="C", price=30),
}


@given(st.permutations(list(PAGES)))
def test_each_offer_is_one_variant_whatever_the_order(urls):
    product = merge_pages({url: PAGES[url] for url in urls})
    assert (product.id, product.title, product.price) == ("OIL", "Argan oil", 10)
    assert [(v.id, v.size, v.price) for v in product.variants] == [
        ("/oil-250", "250 ml", 10),
        ("/oil-500", "500 ml", 18),
        ("/oil?size=XL", "XL", 30),
    ]


def test_titles_are_compared_without_their_quantities():
    assert are_alike("Shampoo 250 ml", "Shampoo, 1 l")
    assert are_alike("Aeron", "Aeron in mineral grey")
    assert not are_alike("Shampoo 250 ml", "Honey 250 ml")


def test_pages_that_show_the_same_add_nothing():
    listing = replace(MAIN, variants=(Variant("S", "Size: S"), Variant("M", "Size: M")))
    for page in (MAIN, listing):
        assert merge_pages({f"{URL}?size=S": page, f"{URL}-old": page, URL: page}) == page


def test_each_colours_page_brings_its_sizes():
    sizes = (Variant("S", "Size: S"), Variant("M", "Size: M"))
    pages = {f"{URL}-{c}": replace(MAIN, colour=c, variants=sizes) for c in ("red", "blue")}
    assert [v.colour for v in merge_pages(pages).variants] == ["blue", "blue", "red", "red"]
