"""Which heading names a page's subject."""

import re

from crawler.config import EXTRACTION
from crawler.pages.dom import Node, Page, attribute, raw_text, text
from crawler.pages.structured_data import plain

_SEPARATOR = re.compile(r"\s+[|–—·•»]\s+|\s+-\s+|\s*::\s*")
_PRODUCT_NAME = "producttitle"
_MAX_CANDIDATES = 30
_MAX_NAMED = 200


def words(phrase: str) -> set[str]:
    return set(re.findall(r"\w+", phrase.casefold()))


def word_overlap(one: str, other: str) -> float:
    """The share of the longer phrase's words that both have."""
    a, b = words(one), words(other)
    return len(a & b) / max(len(a), len(b), 1)


def main_heading(page: Page, schema_names: list[str]) -> Node | None:
    """The heading most like what the page calls itself. An `h1` may be a logo or a banner."""
    titles = [page_title(page), page.title, *schema_names[:1]]
    site = page.metas.get("og:site_name", "")
    scored = []
    found = page.select("h1", "h2", id=_PRODUCT_NAME)
    named = page.select(id=_PRODUCT_NAME)
    for node in [node for node in found if _is_heading(node) or node in named][:_MAX_CANDIDATES]:
        heading = text(node)
        score = sum(word_overlap(heading, title) for title in titles)
        if (
            heading
            and word_overlap(heading, site) < 1
            and (node.tag == "h1" or score > EXTRACTION.subheading_overlap)
        ):
            scored.append((score + (node.tag != "h2") * EXTRACTION.h1_bonus, node))
    return max(scored, key=lambda pair: pair[0])[1] if scored else _named_like_the_page(page)


def page_title(page: Page) -> str:
    """The page's title without the shop's name."""
    title = plain(page.metas.get("og:title")) or page.title
    site = _site(page)
    parts = [part for part in _SEPARATOR.split(title) if _letters(part) not in site]
    if len(parts) == len(_SEPARATOR.split(title)):
        return title.split(" | ")[0]
    return " - ".join(parts) or title


def product_title(page: Page, node: Node | None, declared: str) -> str:
    """The heading if the page confirms it: names for machines are often stuffed with keywords."""
    heading = _without_tagline(_name_in(node), declared) if node is not None else ""
    shown, title = words(heading), page_title(page)
    if declared:
        agrees = shown and len(shown & words(declared)) >= EXTRACTION.title_overlap * len(shown)
        return heading if agrees and not words(declared) <= shown else declared
    if len(shown & words(f"{title} {page.title}")) < max(EXTRACTION.title_overlap * len(shown), 1):
        return heading if heading and "og:title" not in page.metas else title
    # In its own shop, a maker leaves its name out of the heading.
    maker, _, rest = title.partition(" ")
    is_fuller = _letters(maker) and _letters(maker) in _site(page) and shown <= words(rest)
    return title if is_fuller and not _SEPARATOR.search(title) else heading


def _is_heading(node: Node) -> bool:
    is_named = "product" in attribute(node, "class").lower() or node.get("itemprop") == "name"
    return node.tag == "h1" or (node.tag == "h2" and is_named)


def _name_in(heading: Node) -> str:
    """A heading may hold a subtitle beside the name. A guess at one is trusted with no name."""
    named = [node for node in heading.iter() if _PRODUCT_NAME in attribute(node, "id").lower()]
    is_heading = any(map(_is_heading, heading.iter("h1", "h2")))
    return text(named[0]) if named else text(heading) if is_heading else ""


def _without_tagline(heading: str, declared: str) -> str:
    """A last part is a slogan if the declared name lacks it, or it is mere words after a bar."""
    parts = re.fullmatch(r"(\S+ \S+ .+?) ([|–-]) (.+)", heading)
    if not parts:
        return heading
    name, separator, tail = parts.groups()
    if declared:
        return (
            name
            if words(name) <= words(declared) and not words(tail) & words(declared)
            else heading
        )
    return name if separator == "|" and not re.search(r"\d", tail) else heading


def _named_like_the_page(page: Page) -> Node | None:
    """For a page without headings: the element that repeats the most of its title."""
    title = words(page_title(page))
    found = (
        (words(raw_text(node)), node)
        for node in page.select("h2", "h3", class_="name|title")[:_MAX_NAMED]
    )
    repeats = [(len(said), node) for said, node in found if said and said <= title]
    return max(repeats, key=lambda pair: pair[0], default=(0, None))[1]


def _site(page: Page) -> str:
    return _letters(page.metas.get("og:site_name", "") + page.url.split("/")[2])


def _letters(phrase: str) -> str:
    return re.sub(r"\W", "", phrase.casefold())
