"""`scrapy crawl shop` on a shop that has only pages."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import shelfbridge
from shelfbridge.demo.server import Reply
from tests.support.commands import error_of, succeeds
from tests.support.forked import scrapy
from tests.support.shops import (
    Shop,
    mug_pages,
    mug_path,
    mugs,
    product_page,
    redirect,
    stored,
    urlset,
    variants_of,
)


@pytest.mark.parametrize("route", ["sitemap", "links"])
def test_everything_arrives_once(shop, route):
    if route == "links":
        del shop.replies["/sitemap.xml"]
    summary = shop.crawl()
    products = stored()
    for mug in mugs(6):
        row = products.loc[mug.id]
        assert (row.title, row.price, row.brand) == (mug.title, mug.price, mug.brand)
        assert (tuple(row.related), tuple(row.categories)) == (mug.related, mug.categories)
        assert row.related_kinds == ["also_shopped"] * 2
    assert products["listing_rank"].tolist() == [1, 1, 2, 2, 3, 3]
    assert sum("/product/" in path for path in shop.paths) == 6
    assert "products 6, links 12" in summary
    assert "price 100%" in summary


def test_sitemaps_as_shops_really_serve_them(shop):
    def untidy(*numbers):
        entries = (f"<url><loc> <![CDATA[{shop.url}{mug_path(n)}]]> </loc></url>" for n in numbers)
        return f"\n<?xml version='1.0'?><urlset>R&D{''.join(entries)}</urlset>"

    shop.replies = mug_pages([replace(mug, related=()) for mug in mugs(6)])
    children = ["/map.xml?from=1&amp;to=2", "/broken.xml", "/packed", "/list.txt", "/index.php?map"]
    shop.replies |= {
        "/robots.txt": f"\ufeffsitemap: {shop.url}/index.php?map",
        "/index.php?map": f"<sitemapindex><loc>{'</loc><loc>'.join(children)}</loc></sitemapindex>",
        "/map.xml?from=1&to=2": untidy(1, 2),
        "/broken.xml": Reply(b"\x1f\x8b not gzip"),
        "/packed": Reply(gzip.compress(untidy(3, 4).encode())),
        "/list.txt": f"{shop.url}{mug_path(5)}\r\n{shop.url}{mug_path(6)}",
    }
    assert "1 × sitemap: cannot be decompressed" in shop.crawl()
    assert len(stored()) == 6


def test_variants_aliases_and_unlisted_products(shop):
    first = shop.replies[mug_path(1)]
    aliases = [
        "/product/blue-mug",
        "/product/old-name",
        "/product/gone",
        f"{mug_path(2)}?variant=7",
    ]
    tiles = "".join(f'<a href="{path}"><img></a>' for path in aliases)
    shop.replies |= {
        mug_path(3): shop.replies[mug_path(3)].replace("</section>", f"{tiles}</section>"),
        "/product/blue-mug": first.replace('"M1"', '"M1-BLUE"'),
        "/product/old-name": redirect(mug_path(6)),
        "/sitemap.xml": f"{shop.url}{mug_path(1)}?gclid=1\n{shop.url}{mug_path(1)}",
    }
    summary = shop.crawl()
    assert list(stored().index) == [mug.id for mug in mugs(6)]
    assert stored().loc["M3", "related"] == ["M4", "M5", "M1", "M6", "M2"]
    assert "1 × link: its target is no product" in summary


def test_variant_pages_make_one_product_in_any_order_and_a_lost_one_changes_nothing(
    shop, tmp_path, monkeypatch
):
    def page(size, price):
        canonical = '<link rel=canonical href="/oil">'
        return product_page(f"Oil {size}", f"A{price}", price, canonical)

    pages = {
        "/oil": page("250 ml", 10),
        "/oil-1l": page("1 l", 30),
        "/oil?size=s": page("50 ml", 4),
    }
    for name, order in (("one", list(pages)), ("other", list(pages)[::-1])):
        monkeypatch.setenv("SHELFBRIDGE_DB", str(tmp_path / name))
        shop.replies = pages | {"/sitemap.xml": urlset(order)}
        shop.crawl()
        assert stored()["price"].to_dict() == {"A10": 4}
        assert variants_of("A10", "pack_quantity", "price") == {
            "/oil": ["250 ml", 10],
            "/oil-1l": ["1 l", 30],
            "/oil?size=s": ["50 ml", 4],
        }
    shop.replies |= {"/oil?size=s": Reply(status=500), "/oil-1l": Reply(status=404)}
    shop.crawl("-s", "RETRY_TIMES=0")
    assert variants_of("A10", "price") == {"/oil": [10], "/oil?size=s": [4]}


def test_a_product_keeps_its_id_when_its_sku_is_shared_or_changed(shop):
    pages = {"/a": product_page("Stool", "X", 1), "/b": product_page("Lamp", "X", 2)}
    shop.replies = pages | {
        "/c": product_page("Rug", "R", 3),
        "/sitemap.xml": urlset(["/a", "/b", "/c"]),
    }
    shop.crawl()
    shop.replies |= {"/c": product_page("Rug", "Q", 3), "/sitemap.xml": urlset(["/c", "/b", "/a"])}
    assert "new 0, dropped 0, repriced 0" in shop.crawl()


@pytest.mark.parametrize(
    ("start", "folders", "has_hreflang"),
    [
        ("/fr/", ["", "/fr"], False),
        ("/", ["/de", "/fr"], False),
        ("/", ["/deutsch", "/francais"], True),
    ],
)
def test_a_crawl_keeps_to_one_locale(shop, start, folders, has_hreflang):
    shop.replies = {start: "<html lang=fr><h1>Accueil</h1>"}
    for n in (1, 2):
        urls = {"de": f"{folders[0]}/p/{n}", "fr": f"{folders[1]}/p/{n}"}
        head = "".join(f'<link rel=alternate hreflang={t} href="{u}">' for t, u in urls.items())
        for name, url in zip(("Tisch", "Table"), urls.values(), strict=True):
            shop.replies[url] = product_page(name, f"S{n}", n, head * has_hreflang)
    shop.replies["/sitemap.xml"] = urlset(shop.replies)
    shop.crawl("-a", f"url={shop.url}{start}")
    assert stored()["title"].to_dict() == {"S1": "Table", "S2": "Table"}


def test_listings_give_categories_to_products_that_give_none(shop):
    shop.replies = {path: page.replace('"category"', '"x"') for path, page in shop.replies.items()}
    shop.crawl()
    assert stored()["categories"].tolist() == [["Mugs"], ["Jugs"]] * 3


@pytest.mark.parametrize("category", ["mugs", "/category/kitchen-mugs"])
def test_one_category_by_name_or_url(shop, category):
    shelfbridge.crawl(shop.url, shop="shop", categories=[category], delay=0)
    assert list(stored().index) == ["M1", "M3", "M5"]


def test_the_command_names_the_shop_after_its_host(shop):
    assert "6 products" in succeeds("crawl", shop.url, "--delay", 0).stdout
    assert len(stored("127.0.0.1")) == 6
    shop.replies["/"] = Reply(status=403)
    assert "denied access (HTTP 403)" in error_of("crawl", shop.url, "--delay", 0)


@pytest.mark.parametrize(
    ("site", "options", "cause"),
    [
        ("file:///shop.html", {}, "not an http or https address"),
        ("http://me:secret@{}", {}, "user name"),
        ("macys", {"base_url": "nowhere"}, "not an http or https address"),
        ("http://{}", {"max_pages": 0}, "above zero"),
        ("http://{}", {"ignore": ["flavour"]}, "not a column"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(shop, site, options, cause, tmp_path):
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.crawl(site.format(shop.url.removeprefix("http://")), **options)
    assert not list(tmp_path.iterdir())
    assert not shop.requests


def test_scrapy_names_a_mistyped_argument(shop):
    assert "no argument 'max_page'" in shop.crawl("-a", "max_page=3", exit_code=1)
    assert not shop.requests


def test_products_are_not_lost_to_their_urls_or_names(shop):
    def page(name, canonical):
        data = f'{{"@type": "Product", "name": "{name}"}}'
        return (
            f'<title>{name} - Shop</title><link rel=canonical href="{canonical}">'
            f"<script type=application/ld+json>{data}</script>"
        )

    shop.replies = {
        "/products/basket": page("Basket", "/products"),
        "/bag/tote": page("Tote", "/products"),
        "/item.php?id=1": page("Blue mug 1", "/item.php"),
        "/item.php?id=2": page("Blue mug 2", "/item.php"),
        "/item.php?ref=3": page("Access Denied", "/"),
        "/item.php?ref=4": page("Just a Moment", "/"),
    }
    forbidden = [f"/search?q={n}" for n in range(10)]
    shop.replies["/"] = "".join(f'<a href="{path}">Go</a>' for path in [*shop.replies, *forbidden])
    shop.replies["/robots.txt"] = "User-agent: *\nDisallow: /search"
    shop.crawl()
    assert stored()["title"].nunique() == 6


def test_two_crawlers_fill_one_new_store_at_once(location):
    def crawl(name, size):
        with Shop(mug_pages(mugs(size))).served() as site:
            succeeds("crawl", site.url, "--shop", name, "--delay", 0, "--db", location)

    with ThreadPoolExecutor() as pool:
        list(pool.map(crawl, ["north", "south"], [60, 70]))
    status = shelfbridge.status(db=location).set_index("shop")
    assert status["products"].to_dict() == {"north": 60, "south": 70}


def test_scrapy_parse_prints_one_pages_product_and_stores_nothing(shop):
    done = scrapy("parse", "--nocolour", "-sDOWNLOAD_DELAY=0", shop.url + mug_path(1))
    assert done.returncode == 0
    assert "Traceback" not in done.stderr
    assert "'title': 'Glazed mug 1'" in done.stdout
    assert shop.paths == ["/robots.txt", mug_path(1)]
    with pytest.raises(shelfbridge.InputError, match="no store"):
        shelfbridge.status()
