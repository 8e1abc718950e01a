"""Sitemaps, whatever their name or declared type."""

import re
import zlib
from dataclasses import dataclass

from crawler.pages.guards import UnreadableError
from crawler.pages.urls import web_url
from dataset.normalize.text import unescaped

MAX_SITEMAP_BYTES = 64 * 2**20

# No XML parser: it would give up at a bare "&", and is a risk with a stranger's entities.
_ROOT = re.compile(r"<(\w{1,20}:)?(urlset|sitemapindex)\b")


@dataclass(frozen=True)
class Sitemap:
    urls: list[str]
    is_index: bool
    is_whole: bool


def parse_sitemap(content: bytes, url: str) -> Sitemap:
    source = _unzipped(content).decode("utf-8-sig", errors="replace")
    root = _ROOT.search(source)
    if root:
        prefix = root[1] or ""
        places = re.findall(rf"<{prefix}loc>\s*+(?:<!\[CDATA\[)?([^<]*)", source)
        hrefs = [unescaped(place).strip().removesuffix("]]>") for place in places]
    elif source.lstrip().startswith(("http://", "https://")):
        hrefs = source.split()
    else:
        raise UnreadableError("not a sitemap")
    return Sitemap(
        urls=list(filter(None, (web_url(url, href) for href in hrefs))),
        is_index=bool(root and root[2] == "sitemapindex"),
        is_whole=not root or not hrefs or f"</{root[0][1:]}" in source,
    )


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
