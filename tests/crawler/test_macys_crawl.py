"""`scrapy crawl macys` itself, over loopback HTTP."""

from itertools import pairwise

import pandas as pd
import pytest

import shelfbridge
from crawler import settings
from shelfbridge.demo.server import Reply, serving
from tests.support.commands import error_of, run
from tests.support.macys import FixtureShop
from tests.support.places import ROOT

JEANS = "/shop/product/straight-jeans?ID=101"
JACKETS = "/shop/womens-clothing/jackets?id=120"
DENIED = b"<title>Access Denied - Macy's</title>"


@pytest.fixture
def shop():
    return FixtureShop()


def crawl(shop, *arguments, throttled=False):
    with serving(shop) as url:
        haste = [] if throttled else ["-s", "DOWNLOAD_DELAY=0"]
        return run(
            "scrapy", "crawl", "macys", "-a", f"base_url={url}", *haste, *arguments, cwd=ROOT
        )


def stored():
    return shelfbridge.export("macys").set_index("id")


def gaps(shop):
    return [later.at - earlier.at for earlier, later in pairwise(shop.visits)]


def test_the_whole_shop_arrives_and_a_second_crawl_changes_nothing(shop):
    done = crawl(shop)
    assert done.returncode == 0, done.stderr
    assert "Deprecat" not in done.stderr
    products = stored()
    assert products["categories"].to_dict() == {
        "101": ["Men > Jeans"],
        "102": ["Men > Jeans", "Women > Jackets"],
        "103": ["Men > Jeans"],
        "104": ["Women > Jackets"],
    }
    assert products["listing_rank"].to_dict() == {"101": 1, "102": 1, "103": 3, "104": 2}
    assert products.loc["101", "related"] == ["103", "102", "777"]
    assert products.loc["101", ["brand", "price", "rating"]].tolist() == [
        "Aldermere",
        1059.5,
        4.125,
    ]

    assert shop.paths[0] == "/robots.txt"
    assert sorted(shop.paths) == sorted([*shop.replies, "/shop/product/discontinued-jeans?ID=105"])
    assert all(visit.agent.startswith("Shelfbridge/") for visit in shop.visits)

    crawl(shop)
    with_port = ["url", "image"]
    pd.testing.assert_frame_equal(
        stored().drop(columns=with_port), products.drop(columns=with_port)
    )
    assert shelfbridge.status()["outcome"].item() == "finished"


def test_requests_are_a_second_apart_by_default(shop):
    crawl(shop, "-a", f"categories={JACKETS}", throttled=True)
    assert list(stored().index) == ["102", "104"]
    assert min(gaps(shop)) > 0.7


def test_a_crawl_delay_outranks_the_users(shop):
    shop.replies["/robots.txt"] = Reply(b"User-agent: shelfbridge\nCrawl-delay: 0.8\n")
    crawl(shop, "-a", f"categories={JACKETS}")
    assert min(gaps(shop)) > 0.5


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        (Reply(b"User-agent: Shelfbridge\nDisallow: /\n"), "Forbidden by robots.txt"),
        (Reply(status=503), "cannot be reached for its robots.txt"),
    ],
)
def test_nothing_is_fetched_against_robots(shop, robots, cause):
    shop.replies["/robots.txt"] = robots
    done = crawl(shop)
    assert (done.returncode, set(shop.paths)) == (1, {"/robots.txt"})
    assert cause in shelfbridge.status()["outcome"].item()


@pytest.mark.parametrize("status", [200, 403])
def test_a_shop_that_keeps_refusing_ends_the_crawl(shop, status):
    for path in [*shop.replies, "/shop/product/discontinued-jeans?ID=105"]:
        if "/product/" in path:
            shop.replies[path] = Reply(DENIED, status)
    assert crawl(shop).returncode == 1
    assert "denied access" in shelfbridge.status()["outcome"].item()


@pytest.mark.parametrize(
    "reply",
    [
        Reply(DENIED, 403),
        Reply(status=500),
        Reply(b"\x89PNG\0", headers={"Content-Type": "image/png"}),
        Reply(status=302, headers={"Location": "/shop/product/denim-jacket?ID=102"}),
    ],
)
def test_one_bad_page_costs_only_itself(shop, reply):
    shop.replies[JEANS] = reply
    assert crawl(shop).returncode == 0
    assert list(stored().index) == ["102", "103", "104"]


def test_a_page_that_redirects_to_itself_for_a_cookie(shop):
    page = shop.replies[JEANS]
    again = Reply(status=302, headers={"Location": JEANS, "Set-Cookie": "seen=1"})
    shop.replies[JEANS] = lambda headers: page if headers["Cookie"] else again
    crawl(shop)
    assert "101" in stored().index


def test_paging_that_leads_in_a_circle_ends(shop):
    shop.replies[JACKETS] = Reply(
        shop.replies[JACKETS].body + f'<a rel="next" href="{JACKETS}">'.encode()
    )
    crawl(shop)
    assert shop.paths.count(JACKETS) == 2


def test_the_shelfbridge_command_fails_with_one_line(shop):
    shop.replies = {"/shop/mens-clothing?id=1": Reply(DENIED, 403)}
    with serving(shop) as url:
        error = error_of("crawl", "macys", "--base-url", url, "--category", "Men", "--delay", 0)
    assert "denied access (HTTP 403)" in error
    assert "not an http or https address" in error_of("crawl", "macys", "--base-url", "macys")


def test_the_unsafe_parts_of_scrapy_are_off():
    assert not settings.TELNETCONSOLE_ENABLED
    assert not settings.REMOTE_CONTROL_ENABLED
    assert settings.DOWNLOAD_VERIFY_CERTIFICATES
    assert [settings.DOWNLOAD_HANDLERS[scheme] for scheme in ("file", "ftp", "s3")] == [None] * 3
