"""Sitemaps in the protocol's formats (XML, text, RSS and Atom), whatever their declared type."""

import re
import zlib
from dataclasses import dataclass

from crawler.pages.guards import UnreadableError
from crawler.pages.urls import web_url
from dataset.normalize.text import unescaped

MAX_SITEMAP_BYTES = 64 * 2**20

# No XML parser: it would give up at a bare "&", and is a risk with a stranger's entities.
_ROOT = re.compile(r"<(\w{1,20}:)?(urlset|sitemapindex|rss|feed)\b")
_FEED_ENTRY = re.compile(r"<(?:\w{1,20}:)?(?:item|entry)[\s>]")
_RSS_LINK = re.compile(r"<link>\s*+(?:<!\[CDATA\[)?([^<]*)")
_ATOM_LINK = re.compile(r"<(?:\w{1,20}:)?link\s[^<>]*")
_HREF = re.compile(r"""\shref\s*=\s*["']([^"']*)""")
_OTHER_RELATION = re.compile(r"""\srel\s*=\s*["'](?!alternate)""")


@dataclass(frozen=True)
class Sitemap:
    urls: list[str]
    is_index: bool
    is_whole: bool
    is_feed: bool
    """A feed may name only the newest pages."""


def parse_sitemap(content: bytes, url: str) -> Sitemap:
    source = _unzipped(content).decode("utf-8-sig", errors="replace")
    root = _ROOT.search(source)
    is_feed = bool(root and root[2] in ("rss", "feed"))
    if root:
        if is_feed:
            places = list(map(_entry_link, _FEED_ENTRY.split(source)[1:]))
        else:
            places = re.findall(rf"<{root[1] or ''}loc>\s*+(?:<!\[CDATA\[)?([^<]*)", source)
        hrefs = [unescaped(place).strip().removesuffix("]]>") for place in places]
    elif source.lstrip().startswith(("http://", "https://")):
        hrefs = source.split()
    else:
        raise UnreadableError("not a sitemap")
    return Sitemap(
        urls=list(filter(None, (web_url(url, href) for href in hrefs))),
        is_index=bool(root and root[2] == "sitemapindex"),
        is_whole=not root or not hrefs or f"</{root[0][1:]}" in source,
        is_feed=is_feed,
    )


def _entry_link(entry: str) -> str:
    tags = (tag for tag in _ATOM_LINK.findall(entry) if not _OTHER_RELATION.search(tag))
    link = _RSS_LINK.search(entry) or next(filter(None, map(_HREF.search, tags)), None)
    return link[1] if link else ""


def _unzipped(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        unzipped = zlib.decompressobj(wbits=31).decompress(content, MAX_SITEMAP_BYTES + 1)
    except zlib.error as error:
        raise UnreadableError("cannot be decompressed") from error
    if len(unzipped) > MAX_SITEMAP_BYTES:
        raise UnreadableError("larger than the limit")
    return unzipped
