"""One id for each product, however many pages show it."""

from collections.abc import Iterable
from dataclasses import replace

from crawler.config import EXTRACTION
from crawler.pages.headings import word_overlap
from crawler.pages.urls import clean_url, host_of, page_key
from dataset.product import FILLER, Product

Links = dict[str, str]
"""The kind of each link by its target, in rank order."""


class ProductIndex:
    """The id behind each URL that is known to show a product."""

    def __init__(self) -> None:
        self._by_page: dict[str, str] = {}
        self._products: dict[str, tuple[str, str]] = {}

    def __len__(self) -> int:
        return len(self._products)

    def __contains__(self, product_id: object) -> bool:
        return product_id in self._products

    def add(self, product_id: str, title: str, url: str) -> None:
        self._products.setdefault(product_id, (title, host_of(url)))
        if url:
            self._by_page.setdefault(_key(url), product_id)

    def id_at(self, url: str) -> str | None:
        return self._by_page.get(_key(url))

    def deduplicate(self, product: Product, *found_at: str) -> Product | None:
        """The product under an id that is its alone; None if it is a known one, or its variant.

        Some shops give many products one SKU or one canonical URL, so titles must agree too.
        """
        claims = (self.id_at(product.url), product.id)
        known = next((i for i in claims if i and i in self and self._is_variant(product, i)), None)
        if known is None and claims[0]:
            product = replace(product, url=clean_url(found_at[-1]))
        if known is None and product.id in self:
            product = replace(product, id=product.url)
            known = product.id if product.id in self else None
        for url in (product.url, *found_at):
            self.add(known or product.id, product.title, url)
        return None if known else product

    def _is_variant(self, product: Product, other_id: str) -> bool:
        title, host = self._products[other_id]
        overlap = word_overlap(product.title, title)
        is_alike = title == product.title or overlap >= EXTRACTION.variant_overlap
        return is_alike and host == host_of(product.url)

    def resolved(self, product: Product) -> Product:
        """With ids in place of the URLs that are known by now, and each target once."""
        ids = ((self.id_at(t) if is_url(t) else None) or t for t in product.related)
        return with_links(product, distinct_links(zip(ids, product.related_kinds, strict=True)))


def distinct_links(targets_and_kinds: Iterable[tuple[str, str]]) -> Links:
    """A target keeps its first rank, and its first kind other than filler."""
    links: Links = {}
    for target, kind in targets_and_kinds:
        if links.get(target, FILLER) == FILLER:
            links[target] = kind
    return links


def links_of(product: Product) -> Links:
    return dict(zip(product.related, product.related_kinds, strict=True))


def with_links(product: Product, links: Links) -> Product:
    kept = {target: kind for target, kind in links.items() if target and target != product.id}
    return replace(product, related=tuple(kept), related_kinds=tuple(kept.values()))


def is_url(target: str) -> bool:
    return target.startswith(("http://", "https://"))


def _key(url: str) -> str:
    return host_of(url) + page_key(url)
