"""A product's brand, which shops confuse with their own name and with its category."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import Node, ancestors, attribute, fragments, names, raw_text
from crawler.pages.headings import words
from crawler.pages.structured_data import first, json_values
from crawler.pages.urls import host_of
from crawler.pages.visible import VisibleProduct
from dataset.normalize.brands import brand_key

_BRAND_URL = re.compile(
    r"[/?&_=-](brands?|vendors?|manufacturers?|designers?|mar[ck]as?|marques?|marken?|hersteller"
    r"|merk(en)?|producent|brendy?)(_?id)?[/=?_-]",
    re.IGNORECASE,
)
_IN_SCRIPT = [
    re.compile(
        rf"""{key}(?:_?[nN]ame)?\\?["']?\s?:\s?(?:\{{[^{{}}]*?"name\\?":\s?|\[)?\\?(["'])(.{{2,60}}?)\\?\1"""
    )
    for key in ("brand", "Brand", "vendor", "manufacturer")
]
_NOT_THE_SHOP = re.compile(r"..?|com|net|org|shop|store")
_SHOP_SUFFIX = re.compile(r"(\w\w|com|net|inc|ltd|llc|gmbh|shop|store|online){0,2}")
_CLASSES = "brand|vendor|manufacturer"
_MENU = re.compile(r"menu|(?<![a-z])nav|footer")
_CODE = re.compile(r"[/;:{}_]|^\W")
_BEFORE_LATIN = re.compile(r"^[^A-Za-z]+")
# A URL, or a template that was never filled in.
_NOT_A_NAME = re.compile(r"://|^\$[a-z{]|\{\{|[<>=]")


def choose_brand(visible: VisibleProduct, declared: str, title: str, path: list[str]) -> str:
    """The declared brand, unless it is only the shop's name or a step of the category `path`."""
    page = _BrandSearch(visible, title)
    if not declared or _NOT_A_NAME.search(declared):
        return page.stated() or page.implied() or page.own_brand() or page.alone_in_scripts()
    if page.is_in_title(declared):
        return declared
    if page.is_shop(declared):
        return page.stated() or (page.implied() if page.sells_many_brands else declared)
    if brand_key(declared) in map(brand_key, path) and page.is_common_noun(declared):
        return visible.labelled("brand", _is_name) or page.implied()
    return declared


class _BrandSearch:
    def __init__(self, visible: VisibleProduct, title: str) -> None:
        self.visible, self.page, self.title = visible, visible.page, title
        self.shop_name = self.page.metas.get("og:site_name", "")
        host = host_of(self.page.url) if self.page.has_url else ""
        labels = [label for label in host.split(".")[:-1] if not _NOT_THE_SHOP.fullmatch(label)]
        self._shop_keys = set(map(brand_key, [self.shop_name, *labels])) - {""}

    def stated(self) -> str:
        """What a label, an element's name, a link or a script's data calls the brand."""
        if name := self.visible.labelled("brand", _is_name):
            return name
        marked = list(self._marked())
        sources = (
            lambda: filter(self.is_in_title, (name for name, _ in marked)),
            lambda: filter(self.is_in_title, self.visible.labelled_earlier("brand")),
            lambda: (name for name, is_close in marked if is_close and not self.is_shop(name)),
            lambda: filter(self.is_in_title, self._in_scripts),
        )
        return next((name for source in sources for name in source() if _is_name(name)), "")

    def implied(self) -> str:
        """A title tends to start with the brand, and the page to show its logo or link to it."""
        # In other scripts the kind of product comes first, and then the brand in Latin letters.
        titles = (self.title, self.page.title, _BEFORE_LATIN.sub("", self.title))
        lengths = range(1, EXTRACTION.leading_words + 1)
        leads = {" ".join(title.casefold().split()[:n]) for title in titles for n in lengths}
        images = (
            n for n in self.visible.nearby("img") if n.getparent() not in self.visible.heading
        )
        logos = ((attribute(image, "alt"), image) for image in images)
        links = ((raw_text(link).strip(), link) for link in self._links)
        is_german = attribute(self.page.root, "lang").startswith("de")  # capitalises all nouns
        doubted = set()
        for name, node in chain(logos, links):
            if name.casefold() not in leads or words(name) >= words(self.title):
                continue
            leads_nowhere = node.tag == "a" and not self.page.destination(node)
            if leads_nowhere or re.search(r"\d\d", name) or not _is_name(name):
                continue
            if _BRAND_URL.search(attribute(node, "href")):
                return name
            if self._is_in_menu(node) or (node.tag == "a" and is_german):
                doubted.add(name)
            elif not (name in doubted or self.is_shop(name) or self.is_common_noun(name)):
                return name
        return ""

    def own_brand(self) -> str:
        """A maker's own shop puts its name before the product's."""
        name = self.shop_name
        leads = re.match(rf"{re.escape(name)} \w", self.page.title, re.IGNORECASE)
        return name if leads and _is_name(name) and not self.sells_many_brands else ""

    def is_in_title(self, name: str) -> bool:
        """The page's own title counts too, but it ends in the shop's name whatever the brand."""
        said = words(self.title) | (set() if self.is_shop(name) else words(self.page.title))
        return set() < words(name) <= said and words(name) != words(self.title)

    def is_shop(self, name: str) -> bool:
        """Also by the start of its name, or as in "Corvo UK" and "corvo.com"."""
        key = brand_key(name).removeprefix("www")
        return any(
            shop.startswith(key)
            or (key.startswith(shop) and _SHOP_SUFFIX.fullmatch(key[len(shop) :]))
            for shop in self._shop_keys
        )

    def is_common_noun(self, name: str) -> bool:
        """Running text writes a kind of product in lower case, and a brand never."""
        lower = name.lower()
        return name != lower and bool(re.search(rf" {re.escape(lower)}[ ,]", self.visible.text))

    @cached_property
    def sells_many_brands(self) -> bool:
        """A retailer has an index of brands, and a marketplace invites sellers."""
        labels = (raw_text(link).strip().lower() for link in self._links)
        return any(map(vocabulary.MANY_BRANDS.fullmatch, labels))

    @cached_property
    def _links(self) -> list[Node]:
        in_menus = (link for menu in self.page.menus for link in menu.iter("a"))
        return [*in_menus, *self.page.select("a")]

    def _is_in_menu(self, node: Node) -> bool:
        """Breadcrumbs are no menu: they may end in the brand."""
        if node not in self.page.positions:
            return True
        holders = list(takewhile(lambda n: n not in self.visible.around, ancestors(node)))
        named = " ".join(f"{n.tag} {names(n)} {attribute(n, 'aria-label')}" for n in holders)
        return "crumb" not in named and bool(_MENU.search(named))

    def _marked(self) -> Iterator[tuple[str, bool]]:
        """Each name, and whether it stands so close to the heading that it needs no confirming."""
        visible = self.visible
        named = visible.nearby(
            class_=_CLASSES, id="brand|byline", itemprop="^brand$", data_brand=""
        )
        linked = (a for a in visible.nearby("a") if _BRAND_URL.search(attribute(a, "href")))
        for node in chain(*(islice(n, EXTRACTION.brand_candidates) for n in (named, linked))):
            name = _name_in(node)
            is_candidate = _is_name(name) and not self._is_in_menu(node)
            if is_candidate and (node.tag == "a" or not visible.in_tile(node)):
                yield name, visible.is_by_heading(node)

    @cached_property
    def _in_scripts(self) -> list[str]:
        """From the data that analytics and storefront scripts are given; the commonest first."""
        scripts = (s for s in self.page.scripts if "ld+json" not in attribute(s, "type"))
        source = "\n".join(script.text or "" for script in scripts)
        quoted = Counter(match[2] for pattern in _IN_SCRIPT for match in pattern.finditer(source))
        commonest = (name for name, _ in quoted.most_common(EXTRACTION.brand_candidates))
        decoded = (first(json_values(f'"{name}"')) for name in commonest)
        return [name for name in decoded if _is_name(name) and not _CODE.search(name)]

    def alone_in_scripts(self) -> str:
        name = self._in_scripts[0] if len(set(map(brand_key, self._in_scripts))) == 1 else ""
        is_retailer = name and self.is_shop(name) and self.sells_many_brands
        return "" if name.islower() or is_retailer else name


def _name_in(node: Node) -> str:
    shown = (
        attribute(node, "data-brand")
        or attribute(node, "data-brand-name")
        or " ".join(fragments(node))
        or next((attribute(logo, "alt") for logo in node.iter("img")), "")
    )
    shown = " ".join(shown.split())
    byline = vocabulary.BYLINE.fullmatch(shown[:100])
    return next(filter(None, byline.groups())) if byline else shown


def _is_name(written: str) -> bool:
    return (
        1 < len(written) <= EXTRACTION.label_characters
        and len(written.split()) <= EXTRACTION.brand_words
        and any(map(str.isalpha, written))
        and not _NOT_A_NAME.search(written)
        and not vocabulary.NOT_A_BRAND.fullmatch(written.lower())
    )
