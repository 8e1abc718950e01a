"""`scrapy crawl macys` itself, over loopback HTTP."""

import gzip
from itertools import pairwise
from urllib.parse import parse_qs

import pandas as pd
import pytest

from shelfbridge.demo.server import Reply
from tests.support.forked import scrapy
from tests.support.macys import FixtureShop
from tests.support.shops import Shop, as_json, redirect, stored

JEANS = "/shop/product/straight-jeans?ID=101"
JACKET = "/shop/product/denim-jacket?ID=102"
JACKETS = "/shop/womens-clothing/jackets?id=120"
RECOMMENDATIONS = "/sdp/rto/request/recommendations"
DENIED = b"<title>Access Denied - Macy's</title>"


@pytest.fixture
def shop():
    with FixtureShop().served() as served:
        yield served


def gaps(shop):
    return [later.at - earlier.at for earlier, later in pairwise(shop.requests)]


def test_the_whole_shop_arrives_and_a_second_crawl_changes_nothing(shop):
    summary = shop.crawl()
    products = stored("macys")
    assert products["categories"].to_dict() == {
        "101": ["Men > Jeans"],
        "102": ["Men > Jeans", "Women > Jackets"],
        "103": ["Men > Jeans"],
        "104": ["Women > Jackets"],
    }
    assert products["listing_rank"].to_dict() == {"101": 1, "102": 1, "103": 3, "104": 2}
    assert products.loc["101", "related"] == ["103", "102", "777"]
    assert products.loc["101", ["brand", "price"]].tolist() == ["Aldermere", 1059.5]
    assert "1 × page: HTTP 404" in summary

    assert shop.paths[0] == "/robots.txt"
    assert len(shop.paths) == len(set(shop.paths))
    assert all(request.agent.startswith("Shelfbridge/") for request in shop.requests)

    assert not any(RECOMMENDATIONS in path for path in shop.paths)
    for words in ("robots.txt forbids", "saved from a browser", "own export", "permission"):
        assert words in summary

    shop.crawl()
    pd.testing.assert_frame_equal(stored("macys"), products)


def test_sitemaps_add_products_that_no_department_lists(shop):
    def sitemap(root, *paths):
        return f"<{root}>{''.join(f'<loc>{shop.url}{p}</loc>' for p in paths)}</{root}>".encode()

    del shop.replies["/shop/mens-clothing?id=1"], shop.replies["/shop/womens-clothing?id=118"]
    shell = "/shop/product/wool-scarf?ID=106"
    detail = {"name": "Wool Scarf", "description": "Soft.", "bulletText": ["Long", "Web ID: 106"]}
    shop.replies |= {
        "/robots.txt": f"Sitemap: {shop.url}/index.xml",
        "/index.xml": Reply(sitemap("sitemapindex", "/pdp_1.xml.gz", "/sitemap_cat_1.xml.gz")),
        "/pdp_1.xml.gz": Reply(
            gzip.compress(
                sitemap(
                    "urlset", f"{JEANS}&amp;CategoryID=5", JACKET, shell, "/shop/product/x?ID=9"
                )
            )
        ),
        "/sitemap_cat_1.xml.gz": Reply(gzip.compress(sitemap("urlset", JACKETS))),
        shell: "<div id=app></div>",
        "/xapi/digital/v1/product/106": as_json({"product": [{"id": 106, "detail": detail}]}),
    }
    shop.crawl()
    products = stored("macys")
    assert products["categories"].to_dict() == {
        "101": ["Men > Jeans"],
        "102": ["Jackets"],
        "104": ["Jackets"],
        "106": [],
    }
    assert products.loc["106", "description"] == "Soft.\nLong"


def test_links_come_from_the_endpoint_where_robots_allows_it(shop):
    zones = {
        f"MCOM-NAVAPP-PDP_ZONE_{zone}": {"recommendationVBList": [{"recommendedItemId": target}]}
        for zone, target in (("B", 104), ("A", 101))
    }
    answers = {
        "102": {"status": "SUCCESS", "recommendedItems": [{"productId": 104}, {"productId": 102}]},
        "103": {"status": "SUCCESS", "recommendationsOnAllZones": zones},
    }

    def endpoint(path):
        form = parse_qs(path.partition("?")[2])
        if path.startswith(RECOMMENDATIONS) and form["context"] == ["PDP_ZONE_A"]:
            return as_json(answers[form["productId"][0]])
        return Reply(status=404)

    shop.replies["/robots.txt"], shop.otherwise = "", endpoint
    assert "robots.txt" not in shop.crawl()
    assert stored("macys").loc[["102", "103"], "related"].tolist() == [["104"], ["101"]]

    answers["102"] = {"status": "FAILURE"}
    assert "reported a failure" in shop.crawl()
    assert stored("macys").loc["102", "related"] == ["104"]


def test_requests_are_a_second_apart_by_default(shop):
    where = ["-a", f"base_url={shop.url}", "-a", f"categories={JACKETS}"]
    scrapy("crawl", "macys", *where)
    assert list(stored("macys").index) == ["102", "104"]
    assert min(gaps(shop)) > 0.7


def test_a_crawl_delay_outranks_the_users(shop):
    shop.replies["/robots.txt"] = "User-agent: shelfbridge\nCrawl-delay: 0.5\nDisallow: /sdp"
    shop.crawl("-a", f"categories={JACKETS}")
    assert min(gaps(shop)) > 0.3


def test_a_crawl_of_one_category_removes_nothing(shop):
    shop.crawl()
    before = stored("macys")
    shop.crawl("-a", "categories=Women")
    pd.testing.assert_frame_equal(stored("macys"), before)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(DENIED),
        Reply(b"\x89PNG\0", headers={"Content-Type": "image/png"}),
        redirect(JACKET),
    ],
)
def test_one_bad_page_costs_only_itself(shop, reply):
    shop.replies[JEANS] = reply
    shop.crawl()
    assert list(stored("macys").index) == ["102", "103", "104"]


def test_redirects_for_a_cookie_and_paging_in_a_circle_both_end(shop):
    page = shop.replies[JEANS]
    again = Reply(status=302, headers={"Location": JEANS, "Set-Cookie": "seen=1"})
    shop.replies[JEANS] = lambda headers: page if headers["Cookie"] else again
    shop.replies[JACKETS] = f'{shop.replies[JACKETS].body.decode()}<a rel=next href="{JACKETS}">'
    shop.crawl()
    assert "101" in stored("macys").index
    assert shop.paths.count(JACKETS) == 2


def test_a_cookie_makes_the_crawler_call_no_other_host(shop, monkeypatch):
    shop.replies[JEANS] = Reply(shop.replies[JEANS].body, headers={"Set-Cookie": "seen=1"})
    with Shop({}).served() as elsewhere:
        monkeypatch.setenv("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", f"{elsewhere.url}/list.dat")
        shop.crawl()
    assert not elsewhere.requests


def test_a_layout_without_descriptions_fails_even_the_first_crawl(shop):
    for path in shop.replies:
        if "/product/" in path:
            shop.replies[path] = "<h1 id=productTitle>Jeans</h1><div class=new-text>Blue</div>"
    assert "description is empty on 4 of 4 products" in shop.crawl(exit_code=1)
