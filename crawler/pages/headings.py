"""Which heading names a page's subject."""

import re

from crawler.pages.embedded import plain
from crawler.pages.markup import Node, Page, text

_SEPARATOR = re.compile(r"\s+[|–—·•»]\s+|\s+-\s+|\s*::\s*")
_PRODUCT_NAME = "[id*=productTitle i]"
_CANDIDATES = f"h1, h2[class*=product i], h2[itemprop=name], {_PRODUCT_NAME}"
_NAMED = "h2, h3, [class*=name i], [class*=title i]"
_MAX_CANDIDATES = 30
_AGREES = 0.5


def words(phrase: str) -> set[str]:
    return set(re.findall(r"\w+", phrase.casefold()))


def likeness(one: str, other: str) -> float:
    """The share of the longer phrase's words that both have."""
    a, b = words(one), words(other)
    return len(a & b) / max(len(a), len(b), 1)


def main_heading(page: Page, stated_names: list[str]) -> Node | None:
    """The heading most like what the page calls itself. An `h1` may be a logo or a banner."""
    titles = [page_title(page), page.title, *stated_names[:1]]
    site = page.metas.get("og:site_name", "")
    scored = []
    for node in page.select(_CANDIDATES)[:_MAX_CANDIDATES]:
        heading = text(node)
        score = sum(likeness(heading, title) for title in titles)
        if heading and likeness(heading, site) < 1 and (node.tag == "h1" or score > 1):
            scored.append((score + (node.tag != "h2") / 4, node))
    return max(scored, key=lambda pair: pair[0])[1] if scored else _named_like_the_page(page)


def page_title(page: Page) -> str:
    """The page's title without the shop's name."""
    title = plain(page.metas.get("og:title")) or page.title
    site = _site(page)
    parts = [part for part in _SEPARATOR.split(title) if _letters(part) not in site]
    if len(parts) == len(_SEPARATOR.split(title)):
        return title.split(" | ")[0]
    return " - ".join(parts) or title


def product_title(page: Page, node: Node | None, stated: str) -> str:
    """The heading if the page bears it out: names for machines are often stuffed with keywords."""
    heading = _without_tagline(_name_in(node), stated) if node else ""
    shown, title = words(heading), page_title(page)
    if stated:
        agrees = shown and len(shown & words(stated)) >= _AGREES * len(shown)
        return heading if agrees and not words(stated) <= shown else stated
    if len(shown & words(f"{title} {page.title}")) < max(_AGREES * len(shown), 1):
        return heading if heading and "og:title" not in page.metas else title
    # In its own shop, a maker leaves its name out of the heading.
    maker, _, rest = title.partition(" ")
    is_fuller = _letters(maker) and _letters(maker) in _site(page) and shown <= words(rest)
    return title if is_fuller and not _SEPARATOR.search(title) else heading


def _name_in(heading: Node) -> str:
    """A heading may hold a subtitle beside the name. A guess at one is trusted with no name."""
    if not heading.css_matches(_CANDIDATES):
        return ""
    return text(heading.css_first(_PRODUCT_NAME) or heading)


def _without_tagline(heading: str, stated: str) -> str:
    """A last part is a slogan if the stated name lacks it, or it is mere words after a bar."""
    parts = re.fullmatch(r"(\S+ \S+ .+?) ([|–-]) (.+)", heading)
    if not parts:
        return heading
    name, separator, tail = parts.groups()
    if stated:
        return name if words(name) <= words(stated) and not words(tail) & words(stated) else heading
    return name if separator == "|" and not re.search(r"\d", tail) else heading


def _named_like_the_page(page: Page) -> Node | None:
    """For a page without headings: the element that repeats the most of its title."""
    title = words(page_title(page))
    found = ((words(node.text()), node) for node in page.select(_NAMED)[:200])
    repeats = [(len(said), node) for said, node in found if said and said <= title]
    return max(repeats, key=lambda pair: pair[0], default=(0, None))[1]


def _site(page: Page) -> str:
    return _letters(page.metas.get("og:site_name", "") + page.url.split("/")[2])


def _letters(phrase: str) -> str:
    return re.sub(r"\W", "", phrase.casefold())
