"""From product pages to products: which pages belong together, and under which id."""

from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from crawler.exceptions import Cause, Dropped
from crawler.locales import locale_of
from crawler.pages.deduplication import is_url
from crawler.pages.product_page import parse_product
from crawler.pages.urls import clean_url, page_key, variant_key, variant_url
from crawler.session import Session
from crawler.variant_pages import are_alike, base_title, merge_pages, page_of
from dataset.product import Product, Variant


@dataclass
class _Group:
    """The pages of a product that has several."""

    pages: dict[str, Product] = field(default_factory=dict)
    unread: list[Variant] = field(default_factory=list)
    merged: Product | None = None


class ProductAssembler:
    """Pages belong together if they have one canonical URL or one id, and like titles."""

    def __init__(self, session: Session) -> None:
        self.keys_read: set[str] = set()
        """The `variant_key` of each page that it has read for itself, and used."""
        self._session, self._state = session, session.state
        self._groups: dict[str, _Group] = {}
        self._first_pages: dict[str, str] = {}
        self._without_product: dict[str, Cause] = {}

    async def add(self, shown: Product, asked: str, url: str) -> Product | None:
        """The product with all of its pages so far; None if this one has added nothing."""
        url = variant_url(url)
        pages = await self._with_canonical_page(shown, url)
        first_url, first = next(iter(pages.items()))
        first = self._with_stored_id(first, first_url)
        named = replace(first, title=base_title(first.title))
        unique = self._state.index.deduplicate(named, first_url, asked, url)
        unique = unique and replace(unique, title=first.title)
        product_id = unique.id if unique else self._state.index.id_at(url) or first.id
        self._first_pages.setdefault(product_id, first_url if unique else "")
        stored = self._state.previous.get(product_id)
        if unique and len(pages) == 1 and not (stored and stored.page_variants):
            return unique
        pages[first_url] = unique or first
        group = self._groups.get(product_id) or await self._group(product_id, pages, shown)
        group.pages |= pages
        unread = (v for v in group.unread if urljoin(url, page_of(v)) not in group.pages)
        merged = replace(merge_pages(group.pages, unread), id=product_id)
        is_changed, group.merged = merged != group.merged, merged
        return merged if is_changed else None

    async def _with_canonical_page(self, shown: Product, url: str) -> dict[str, Product]:
        """That page comes first and gives the id, so that the order of pages does not."""
        canonical = shown.url
        if page_key(canonical) == variant_key(url) or canonical in self._groups_at(canonical):
            return {url: shown}
        alone = replace(shown, url=clean_url(url))
        alone = replace(alone, id=alone.url) if shown.id == canonical else alone
        if locale_of(canonical) != locale_of(url):
            return {url: alone}
        try:
            if cause := self._without_product.get(canonical):
                raise Dropped("shows no product", cause)
            main_url, main = await self._read(canonical)
        except Dropped as problem:
            self._without_product[canonical] = problem.cause
            # A page that exists, such as a category, is no product's original. A lost one may be.
            is_shared = problem.cause not in (Cause.EMPTY, Cause.REDIRECTED) and shown.id in (
                shown.sku,
                canonical,
            )
            return {url: replace(alone, id=canonical) if is_shared else alone}
        if not are_alike(main.title, shown.title):
            return {url: alone}
        self.keys_read.add(variant_key(canonical))
        return {main_url: main, url: shown}

    def _groups_at(self, url: str) -> dict[str, Product]:
        group = self._groups.get(self._state.index.id_at(url) or "")
        return group.pages if group else {}

    def _with_stored_id(self, product: Product, url: str) -> Product:
        """A product that has changed its SKU, or shares it, is still the one that was there."""
        previous = self._state.previous
        if product.id in previous and previous[product.id].url == product.url:
            return product
        # An id that is a URL stands for a canonical page that could not be read, now or before.
        urls = filter(is_url, (url, product.url, product.id))
        for stored_id in (*map(self._state.previous_index.id_at, urls), product.url):
            if (
                stored_id
                and stored_id in previous
                and are_alike(previous[stored_id].title, product.title)
            ):
                return replace(product, id=stored_id)
        return product

    async def _group(self, product_id: str, pages: dict[str, Product], shown: Product) -> _Group:
        """Reads the product's other known pages now, so that it is never saved without them."""
        group = self._groups[product_id] = _Group()
        stored = self._state.previous.get(product_id)
        variants = stored.page_variants if stored else ()
        first = self._first_pages[product_id] or (stored.url if stored else "")
        known = [first, *(urljoin(shown.url, page_of(variant)) for variant in variants)]
        for url in dict.fromkeys(url for url in known if url and url not in pages):
            try:
                found_at, other = await self._read(url)
            except Dropped as problem:
                if problem.cause in (Cause.FAILED, Cause.REFUSED):
                    group.unread += (v for v in variants if urljoin(url, page_of(v)) == url)
                continue
            if url == first or other.id == shown.id or page_key(other.url) == page_key(shown.url):
                is_alone = page_key(other.url) != page_key(next(iter(pages.values())).url)
                group.pages[found_at] = (
                    replace(other, url=clean_url(found_at)) if is_alone else other
                )
                self._state.index.add(product_id, other.title, url)
                self.keys_read.add(variant_key(url))
        return group

    async def _read(self, url: str) -> tuple[str, Product]:
        page = await self._session.page(url, optional=True)
        self._session.checkpoint.put(page.response)
        if product := page.parse(parse_product):
            return variant_url(page.url), product
        raise page.why_no_product(url)
