"""A shop whose pages lead astray, weigh too much or never end."""

import gzip
import re
from itertools import count

from crawler import settings
from crawler.middlewares.hosts import is_as_public
from shelfbridge.demo.server import Reply
from tests.support.shops import Shop, mug_path, redirect, stored


def test_nothing_leads_off_the_shops_own_host(shop, stranger, tmp_path):
    local = tmp_path / "product.html"
    local.write_text(shop.replies[mug_path(1)].replace("M1", "LOCAL"))
    with Shop().served() as other_port:
        astray = [f"{stranger.url}/a", f"{other_port.url}/b", local.as_uri()]
        hops = {f"/hop{n}": redirect(url) for n, url in enumerate(astray)}
        hops["/refresh"] = f'<meta http-equiv=refresh content="0; url={stranger.url}/c">'
        hops["/to-private"], hops["/circle"] = redirect("/private"), redirect("/circle")
        entries = "".join(f"<loc>{url}</loc>" for url in (*astray, *hops))
        tiles = "".join(f'<a href="{url}"><img></a>' for url in astray)
        shop.replies |= hops | {
            "/robots.txt": f"User-agent: *\nDisallow: /private\nSitemap: {stranger.url}/map.xml\n"
            f"Sitemap: {shop.url}/sitemap.xml",
            "/sitemap.xml": shop.replies["/sitemap.xml"].replace("<urlset>", f"<urlset>{entries}"),
            mug_path(2): shop.replies[mug_path(2)].replace("</section>", f"{tiles}</section>"),
        }
        summary = shop.crawl()
    assert (stranger.paths, other_port.paths) == ([], [])
    assert "/private" not in shop.paths
    assert len(stored()) == 6
    assert "2 × sitemap entry: on another host" in summary


def test_robots_txt_alone_may_redirect_to_another_server(shop):
    with Shop({"/rules": f"User-agent: *\nDisallow: {mug_path(1)}"}).served() as other:
        shop.replies["/robots.txt"] = redirect(f"{other.url}/rules")
        shop.crawl()
    assert (other.paths, len(stored())) == (["/rules"], 5)
    shop.replies["/robots.txt"] = redirect("/robots.txt")
    shop.crawl()
    assert (shop.paths.count("/robots.txt"), len(stored())) == (1 + 5, 6)


def test_only_a_shop_on_this_machine_may_redirect_to_it():
    assert is_as_public({"127.0.0.2"}, {"127.0.0.1"})
    assert not is_as_public({"127.0.0.1"}, {"192.0.2.1"})
    assert not is_as_public({"192.0.2.2"}, {"192.0.2.1"})


def test_a_shop_that_has_moved_says_where_to(shop, stranger):
    shop.replies["/"] = redirect(stranger.url)
    assert "another host, 127.0.0.2" in shop.crawl(exit_code=1)
    assert not stranger.paths


def test_what_is_too_large_or_too_deep_costs_only_itself(shop):
    bomb = gzip.compress(b" " * (65 * 2**20), 1)
    shop.replies |= {
        "/robots.txt": f"Sitemap: {shop.url}/bomb.gz\nSitemap: {shop.url}/sitemap.xml",
        "/bomb.gz": Reply(bomb),
        mug_path(1): Reply(b" " * (33 * 2**20)),
        mug_path(2): Reply(bomb, headers={"Content-Encoding": "gzip"}),
        mug_path(3): "<div>" * 100_000,
    }
    summary = shop.crawl()
    assert list(stored().index) == ["M4", "M5", "M6"]
    for drop in ("2 × page: larger than", "1 × sitemap: larger than", "nested more than 2,000"):
        assert drop in summary


def test_endless_paging_sorting_folders_and_sitemaps_end(shop):
    numbers = count()

    def endless(path):
        n = next(numbers)
        if path.startswith("/map"):
            return f"<sitemapindex><loc>/map{n}</loc></sitemapindex>"
        if path.startswith("/all"):
            paging = (
                f'<a rel=next href="/all?page={n + 2}">Next</a><a href="/all?sort={n}">Sort</a>'
            )
            return f'<h1>All</h1><a href="{mug_path(1)}">Mug</a>{paging}'
        return f'<a href="/deep/{n}/">On</a>' if re.match("/deep", path) else Reply(status=404)

    shop.otherwise = endless
    shop.replies["/sitemap.xml"] = endless("/map")
    shop.replies["/"] += '<a href="/all">All</a><a href="/deep/">Deep</a><a href="/?add-to-cart=1">'
    summary = shop.crawl()
    assert len(stored()) == 6
    assert len(shop.paths) < 60
    assert "more than 20 links deep" in summary
    assert not any("add-to-cart" in path for path in shop.paths)


def test_the_unsafe_parts_of_scrapy_are_off():
    assert not settings.TELNETCONSOLE_ENABLED
    assert not settings.REMOTE_CONTROL_ENABLED
    assert settings.DOWNLOAD_VERIFY_CERTIFICATES
    assert [settings.DOWNLOAD_HANDLERS[scheme] for scheme in ("file", "ftp", "s3")] == [None] * 3
