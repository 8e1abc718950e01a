"""One product from the pages of its sizes and colours, in whatever order they were read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from urllib.parse import urlsplit

from crawler.config import EXTRACTION
from crawler.pages.headings import word_overlap, words
from crawler.pages.urls import page_key, variant_key, variant_parameters
from dataset.normalize.options import variant_with
from dataset.normalize.quantities import split_quantities
from dataset.product import Product, Variant

_NAMES_NO_OPTION = re.compile(r"variant|variation", re.IGNORECASE)


def page_of(variant: Variant) -> str:
    """The path and query of a variant's own page; empty if it has none."""
    return variant.id.partition("#")[0] if variant.id.startswith("/") else ""


def base_title(title: str) -> str:
    """Without its quantities, in which a product's variants differ."""
    return split_quantities(title)[1].strip() or title


def are_alike(title: str, other: str) -> bool:
    """Whether they may be the titles of one product, or of two of its variants."""
    title, other = base_title(title), base_title(other)
    shorter, longer = sorted((words(title), words(other)), key=len)
    return shorter <= longer or word_overlap(title, other) >= EXTRACTION.variant_overlap


def merge_pages(pages: Mapping[str, Product], unread: Iterable[Variant] = ()) -> Product:
    """`pages` are by URL. `unread` are the stored variants whose pages failed.

    All but the variants comes from the canonical page, or else from the shortest URL.
    """
    urls = sorted(pages, key=lambda u: (variant_key(u) != page_key(pages[u].url), len(u), u))
    main = pages[urls[0]]
    labels = _labels([pages[url].title for url in urls])
    distinct: dict[object, Variant] = {}
    for url, label in zip(urls, labels, strict=True):
        page = pages[url]
        for variant in page.variants:
            key = (variant.sku, variant.gtin, variant.options or variant.id, page.colour)
            colour = variant.colour or page.colour
            distinct.setdefault(key, replace(variant, id=f"{_id(url)}#{variant.id}", colour=colour))
        if not page.variants:
            # Pages that show the same are one variant, whatever their URLs ask for.
            shown = (page.title, page.sku, page.gtin, page.size, page.colour, page.price)
            if shown not in distinct or not distinct[shown].options:
                distinct[shown] = _variant(url, page, label)
    variants = [v for v in distinct.values() if not _is_summary(v, distinct.values())]
    variants += unread
    is_one_page = len(distinct) == 1 or {page_of(v) for v in variants} == {_id(urls[0])}
    if is_one_page and len(variants) <= len(distinct):
        return main
    return replace(main.offered_as(sorted(variants, key=lambda v: v.id)), size="", colour="")


def _id(url: str) -> str:
    parts = urlsplit(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


def _variant(url: str, page: Product, label: str) -> Variant:
    asked = [pair for pair in variant_parameters(url) if not _NAMES_NO_OPTION.match(pair[0])]
    stated = [pair for pair in (("Colour", page.colour), ("Size", page.size)) if pair[1]]
    variant = variant_with(stated or asked or [("", label)])
    return replace(
        variant,
        id=_id(url),
        pack_quantity=variant.pack_quantity or variant_with([("", label)]).pack_quantity,
        sku=page.sku,
        gtin=page.gtin,
        price=page.price,
        list_price=page.list_price,
        available=page.available,
    )


def _labels(titles: list[str]) -> list[str]:
    """What each title says that not all do. A number keeps the unit that follows it."""
    words = [title.split() for title in titles]
    start = _common_length(words)
    words = [own[start:] for own in words]
    end = _common_length([own[::-1] for own in words])
    if any(re.search(r"\d$", " ".join(own[: len(own) - end])) for own in words):
        end = max(end - 1, 0)
    return [" ".join(own[: len(own) - end]).strip(" -–|,()") for own in words]


def _common_length(phrases: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*phrases, strict=False))))


def _is_summary(variant: Variant, variants: Iterable[Variant]) -> bool:
    """A product's main page often shows the offer of one of its variants, without naming it."""
    return not variant.options and any(
        other.options and other.price == variant.price and variant.sku in ("", other.sku)
        for other in variants
    )
