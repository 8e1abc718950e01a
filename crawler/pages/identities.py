"""One id for each product, however many pages show it."""

from dataclasses import replace

from crawler.pages.headings import likeness
from crawler.pages.urls import clean_url, host_of, page_key
from dataset.product import FILLER, Product

Links = dict[str, str]
"""The kind of each link by its target, in rank order."""

_VARIANT_OF = 0.5


class Identities:
    """The id behind each address that is known to show a product."""

    def __init__(self) -> None:
        self._by_page: dict[str, str] = {}
        self._products: dict[str, tuple[str, str]] = {}

    def __len__(self) -> int:
        return len(self._products)

    def __contains__(self, product_id: object) -> bool:
        return product_id in self._products

    def note(self, product_id: str, title: str, url: str) -> None:
        self._products.setdefault(product_id, (title, host_of(url)))
        if url:
            self._by_page.setdefault(_key(url), product_id)

    def id_at(self, url: str) -> str | None:
        return self._by_page.get(_key(url))

    def admit(self, product: Product, *found_at: str) -> Product | None:
        """The product under an id that is its alone; None if it is a known one, or its variant.

        Some shops give many products one SKU or one canonical address, so titles must agree too.
        """
        claims = (self.id_at(product.url), product.id)
        known = next((i for i in claims if i and i in self and self._is_variant(product, i)), None)
        if known is None and claims[0]:
            product = replace(product, url=clean_url(found_at[-1]))
        if known is None and product.id in self:
            product = replace(product, id=product.url)
            known = product.id if product.id in self else None
        for url in (product.url, *found_at):
            self.note(known or product.id, product.title, url)
        return None if known else product

    def _is_variant(self, product: Product, other_id: str) -> bool:
        title, host = self._products[other_id]
        is_alike = title == product.title or likeness(product.title, title) >= _VARIANT_OF
        return is_alike and host == host_of(product.url)

    def resolved(self, product: Product) -> Product:
        """With ids in place of the addresses that are known by now, and each target once."""
        links: Links = {}
        for target, kind in links_of(product).items():
            found = (self.id_at(target) if is_address(target) else None) or target
            if links.get(found, FILLER) == FILLER:
                links[found] = kind
        return with_links(product, links)


def links_of(product: Product) -> Links:
    return dict(zip(product.related, product.related_kinds, strict=True))


def with_links(product: Product, links: Links) -> Product:
    kept = {target: kind for target, kind in links.items() if target and target != product.id}
    return replace(product, related=tuple(kept), related_kinds=tuple(kept.values()))


def is_address(target: str) -> bool:
    return target.startswith(("http://", "https://"))


def _key(url: str) -> str:
    return host_of(url) + page_key(url)
