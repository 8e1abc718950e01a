"""Sitemaps' formats, and the locales in URLs."""

import pytest

from crawler.locales import LocaleFilter, locale_of
from crawler.pages.guards import parse_html
from crawler.pages.sitemap import parse_sitemap

SHOP = "https://shop.example"


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/</link><item><link>/p?a&amp;b</link></item></channel></rss>",
        "<rss><item><atom:link rel='self' href='/x'/><link><![CDATA[/p?a&b]]></link></item></rss>",
        '<feed><link href="/"/><entry><link rel="edit" href="/x"/><link href="/p?a&amp;b"/></feed>',
        "<a:feed><a:entry><a:link href='/p?a&amp;b' rel='alternate'/></a:entry></a:feed>",
    ],
)
def test_rss_and_atom_are_sitemaps(feed):
    sitemap = parse_sitemap(feed.encode(), SHOP)
    assert (sitemap.urls, sitemap.is_feed, sitemap.is_whole) == ([f"{SHOP}/p?a&b"], True, True)


@pytest.mark.parametrize(
    ("url", "locale"),
    [
        (f"{SHOP}/fr", "/fr"),
        (f"{SHOP}/sv-SE/products/hat", "/sv-se"),
        (f"{SHOP}/is-is/", "/is-is"),
        (f"{SHOP}/ca/fr/p/1", "/ca/fr"),
        (f"{SHOP}/p?id=1&lang=de", "?lang=de"),
        ("https://de.shop.example/p/1", "de."),
        *((f"{SHOP}{path}", "") for path in ("/tv/1", "/hi-fi/1", "/de-icer", "/dp/1", "/p/en")),
    ],
)
def test_the_locale_of_a_url(url, locale):
    assert locale_of(url) == locale


@pytest.mark.parametrize(
    ("start", "stored", "chosen"),
    [
        ("/", [], ["/en/p"]),
        ("/", ["/fr/p"], ["/fr/p"]),
        ("/", ["/p"], []),
        ("/it/", [], []),
        ("/pt/", [], ["/pt-br/p"]),
    ],
)
def test_which_locale_takes_over_from_one_without_products(start, stored, chosen):
    locale = LocaleFilter(SHOP + start, SHOP + start, parse_html(""), [SHOP + p for p in stored])
    assert not any(locale.admit(f"{SHOP}/{folder}/p") for folder in ("de", "en", "fr", "pt-br"))
    assert locale.fall_back() == [SHOP + path for path in chosen]
