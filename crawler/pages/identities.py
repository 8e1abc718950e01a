"""One id for each product, however many pages show it."""

from dataclasses import replace

from crawler.pages.headings import likeness
from crawler.pages.urls import page_key
from dataset.product import FILLER, Product

Links = dict[str, str]
"""The kind of each link by its target, in rank order."""

_VARIANT_OF = 0.5


class Identities:
    """The id behind each address that is known to show a product."""

    def __init__(self) -> None:
        self._by_page: dict[str, str] = {}
        self._titles: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._titles)

    def __contains__(self, product_id: object) -> bool:
        return product_id in self._titles

    def note(self, product_id: str, title: str, *urls: str) -> None:
        self._titles.setdefault(product_id, title)
        self._by_page |= {page_key(url): product_id for url in urls if url}

    def id_at(self, url: str) -> str | None:
        return self._by_page.get(page_key(url))

    def admit(self, product: Product, *other_urls: str) -> Product | None:
        """The product under an id that is its alone; None if it is a known one, or its variant."""
        known = self.id_at(product.url) if product.url else None
        if known is None and product.id in self:
            if likeness(product.title, self._titles[product.id]) >= _VARIANT_OF:
                known = product.id
            else:  # Some shops give many products one SKU.
                product = replace(product, id=product.url or f"{product.id} {product.title}")
        self.note(known or product.id, product.title, product.url, *other_urls)
        return None if known else product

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
