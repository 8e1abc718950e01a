"""Keeping a crawl to one of a shop's languages or markets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from parsel import Selector

from crawler.pages.urls import host_of, page_key, web_url

# Not every code: "/tv/" and "/hi-fi/" are departments, and "/id/" leads to a product.
_LANGUAGES = (
    "ar|bg|ca|cs|cy|da|de|el|en|es|et|fi|fr|he|hr|hu|it|ja|ko|lt|lv|ms|nb|nl|no|pl|pt|ro|ru|sk|sl"
    "|sr|sv|th|tr|uk|vi|zh"
)
_COUNTRIES = "ae|at|au|be|br|ch|cn|cz|dk|eu|gb|gr|hk|ie|in|jp|kr|mx|nz|se|sg|us|za"
_CODE = f"(?:{_LANGUAGES}|{_COUNTRIES})"
_ONLY_WITH_COUNTRY = "af|az|bn|bs|fa|ga|hi|hy|id|is|ka|kk|mk|mt|sq|sw|ta|tl|ur|uz"
_TAG = (
    f"(?:{_CODE}(?:[-_](?:[a-z]{{2}}|int|row|han[st]))?"
    f"|(?:{_ONLY_WITH_COUNTRY})[-_](?!fi)[a-z]{{2}}|[a-z]{{2}}[-_]en)"
)
_FOLDER = re.compile(rf"(?:/[a-z]{{2}}(?=/(?:{_LANGUAGES})\b))?(?:/{_TAG}){{1,2}}(?=/|$)", re.I)
_SUBDOMAIN = re.compile(rf"{_TAG}\.(?=.+\.)")
_PARAMETER = re.compile(r"(?:^|&)((?:lang(?:uage)?|locale|currency|___store)=[\w-]+)", re.I)


def locale_folder(url: str) -> str:
    """Such as "/fr", "/sv-se" or "/ca/en"; empty if the path begins with none."""
    match = _FOLDER.match(urlsplit(url).path)
    return match[0] if match else ""


@lru_cache(maxsize=4096)
def locale_of(url: str) -> str:
    """All that names a locale in a URL: its subdomain, its folder and its parameters."""
    subdomain = _SUBDOMAIN.match(host_of(url))
    parameters = (f"?{pair}" for pair in sorted(_PARAMETER.findall(urlsplit(url).query)))
    return "".join([subdomain[0] if subdomain else "", locale_folder(url), *parameters]).lower()


def are_compatible(locale: str, other: str) -> bool:
    """One only says more than the other, as "/en-gb" does than "/en", and any does than none."""
    return locale.startswith(other) or other.startswith(locale)


def translations(selector: Selector, url: str) -> dict[str, str]:
    """The page's URL by `hreflang`. Empty unless it is among them, as it has to be."""
    found = {
        link.get("hreflang").strip().lower().replace("_", "-"): web_url(url, link.get("href"))
        for link in selector.root.iterfind(".//link[@hreflang]")
    }
    found = {tag: address for tag, address in found.items() if address}
    return found if any(_is_same(address, url) for address in found.values()) else {}


class LocaleFilter:
    """Lets through the URLs of the home page's locale, and holds back the others.

    If that locale has no products, as when the home page only offers a choice, another takes over.
    """

    def __init__(self, given: str, home: str, page: Selector, stored_urls: Iterable[str]) -> None:
        self.current = self._home = locale_of(home)
        self.held_back: dict[str, dict[str, None]] = defaultdict(dict)
        self._given = locale_of(given)
        self._stored = set(map(locale_of, filter(None, stored_urls)))
        own = (tag for tag, url in translations(page, home).items() if _is_same(url, home))
        tags = [*sorted(set(own) - {"x-default"}), locale_folder(home)[1:], page.root.get("lang")]
        self._tag = next(filter(None, tags), "").lower().replace("_", "-")

    def includes(self, url: str) -> bool:
        return locale_of(url) in (self._home, self.current)

    def admit(self, url: str) -> bool:
        if not (is_included := self.includes(url)):
            self.held_back[locale_of(url)][url] = None
        return is_included

    def fall_back(self) -> list[str]:
        """The URLs of the next best locale. One with stored products is only having a bad day."""
        candidates = [locale for locale in self.held_back if are_compatible(locale, self._given)]
        if not candidates or self.current in self._stored:
            return []

        def rank(locale: str) -> tuple[bool | str, ...]:
            languages = (language not in locale for language in (self._tag[:2], "en"))
            return locale not in self._stored, bool(locale), *languages, locale

        self.current = min(candidates, key=rank)
        return list(self.held_back.pop(self.current))

    def preferred_translation(self, selector: Selector, url: str) -> str:
        """The URL to read in place of this page; empty if the page is in the crawl's locale."""
        urls = translations(selector, url)

        def rank(tag: str) -> tuple[bool | str, ...]:
            locale = locale_of(urls[tag])
            return (
                host_of(urls[tag]) != host_of(url),
                locale != self._home,
                tag != self._tag,
                tag[:2] != self._tag[:2],
                locale != self.current,
                tag != "x-default",
                urls[tag],
            )

        best = urls[min(urls, key=rank)] if urls else url
        return "" if _is_same(best, url) else best


def _is_same(url: str, other: str) -> bool:
    return (host_of(url), page_key(url)) == (host_of(other), page_key(other))
