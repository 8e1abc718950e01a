"""How a crawl ends, and what a second one does to the store."""

from dataclasses import replace

import pandas as pd
import pytest

import shelfbridge
from shelfbridge.demo.server import Reply
from tests.support.shops import in_turn, mug_pages, mug_path, mugs, redirect, stored, urlset


def test_a_complete_crawl_replaces_links_and_marks_vanished_products(shop):
    shop.crawl()
    shop.replies = mug_pages(mugs(5))
    assert "dropped 1" in shop.crawl()
    assert stored()["related"].to_dict() == {mug.id: list(mug.related) for mug in mugs(5)}


@pytest.mark.parametrize("status", [200, 403])
def test_a_refused_crawl_stops_and_removes_nothing(shop, status):
    shop.crawl()
    before = stored()
    for n in range(2, 7):
        shop.replies[mug_path(n)] = Reply(b"<title>Access Denied</title>", status)
    assert f"denied access (HTTP {status})" in shop.crawl(exit_code=1)
    assert shop.paths[-1] == mug_path(4)
    pd.testing.assert_frame_equal(stored(), before)


def test_a_run_of_broken_pages_costs_neither_the_good_ones_nor_the_stored(shop):
    shop.replies = mug_pages(mugs(16))
    shop.crawl()
    shop.replies |= {mug_path(n): Reply(status=500) for n in range(2, 8)}
    shop.replies[mug_path(8)] = "<h1>Oops</h1>"
    summary = shop.crawl("-s", "RETRY_TIMES=0")
    assert "Crawled   9 products" in summary
    assert "6 × page: HTTP 500" in summary
    assert len(stored()) == 16


def test_a_product_is_dropped_on_evidence_and_not_in_an_outage(shop):
    pages = shop.replies = mug_pages([replace(mug, related=()) for mug in mugs(20)])
    shop.crawl()
    shop.replies = pages | {mug_path(n): redirect("/queue") for n in range(8, 21)}
    shop.replies["/queue"] = "<h1>Hold tight</h1>"
    assert "13 stored products were not seen, and are kept" in shop.crawl()

    shop.replies = pages | {
        "/robots.txt": "Sitemap: /lost.xml\nSitemap: /sitemap.xml",
        "/sitemap.xml": urlset(map(mug_path, range(1, 6))),
        mug_path(2): "<title>Product not found</title>",
        mug_path(3): redirect("/category/kitchen-mugs"),
        mug_path(4): Reply(status=500),
        mug_path(20): Reply(status=410),
    }
    assert "dropped 3" in shop.crawl("-s", "RETRY_TIMES=0")
    assert set(stored().index) == {f"M{n}" for n in (1, *range(4, 20))}


def test_a_host_that_refuses_the_pages_that_it_does_not_have_is_not_blocking(shop):
    shop.replies = mug_pages([replace(mug, related=()) for mug in mugs(15)])
    shop.crawl()
    shop.replies["/sitemap.xml"] = urlset(map(mug_path, range(1, 13)))
    shop.replies |= {mug_path(n): Reply(status=403) for n in (13, 14, 15)}
    assert "dropped 3" in shop.crawl()


def test_a_404_proves_nothing_once_every_page_is_one(shop):
    shop.crawl()
    for n in range(1, 7):
        shop.replies[mug_path(n)] = in_turn(
            *[shop.replies[mug_path(n)]] * (n < 3), Reply(status=404)
        )
    shop.crawl()
    assert len(stored()) == 6


def test_a_layout_change_fails_until_the_user_accepts_it(shop):
    shop.crawl()
    before = stored()
    shop.replies = {
        path: page.replace('"price"', '"cost"').replace("Customers also viewed", "Ooh")
        for path, page in shop.replies.items()
    }
    for _ in range(2):
        summary = shop.crawl(exit_code=1)
        assert "price is empty on 6 of 6 products, related is empty on 6" in summary
    shop.crawl("-a", "ignore=price,related")
    pd.testing.assert_frame_equal(stored(), before)


def test_one_product_may_lose_a_field(shop):
    shop.crawl()
    first, *others = mugs(6)
    shop.replies = mug_pages([replace(first, price=None), *others])
    shop.crawl()
    assert stored()["price"].isna().tolist() == [True] + [False] * 5


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ({"/": "<h1>About us</h1>"}, "no products found"),
        ({"/robots.txt": "User-agent: Shelfbridge\nDisallow: /"}, "forbidden by robots.txt"),
        ({"/robots.txt": Reply(status=503)}, "cannot be reached for its robots.txt"),
        ({"/": Reply(status=429, headers={"Retry-After": "86400"})}, "a pause of 24.0 hours"),
        ({"/": Reply(status=429)}, "denied access (HTTP 429)"),
    ],
)
def test_a_failure_has_its_cause_in_the_summary_and_the_store(shop, replies, cause):
    shop.replies = replies
    assert cause in shop.crawl("-s", "RETRY_TIMES=1", exit_code=1)
    assert cause in shelfbridge.status()["outcome"].item()
    assert "/robots.txt" not in replies or set(shop.paths) == {"/robots.txt"}
