"""Macy's: its departments and categories page by page, and then whatever else its sitemaps name."""

from collections import deque
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from crawler.errors import Cause, Dropped, Stopped
from crawler.ledger import Stored
from crawler.options import MACYS_URL
from crawler.pages.macys.category import CategoryPage, parse_category
from crawler.pages.macys.urls import category_id, is_unfiltered
from crawler.routes.macys_products import MacysProducts
from crawler.routes.sitemaps import sitemap_urls
from crawler.spiders.base import ShopSpider
from crawler.visit import MAX_LISTING_PAGES, Visit, reading
from dataset.product import CATEGORY_SEPARATOR, Product

DEPARTMENTS = {"men": "/shop/mens-clothing?id=1", "women": "/shop/womens-clothing?id=118"}
SITEMAPS = ("/dyn_img/sitemap/mcom_sitemapindex.xml",)
MAX_CATEGORY_DEPTH = 8


class MacysSpider(ShopSpider):
    """`categories` is a comma-separated list of `men`, `women` and category URLs."""

    name = "macys"
    always_filled = ("description",)

    def __init__(self, base_url: str = MACYS_URL, shop: str = "macys", **arguments: Any) -> None:
        super().__init__(base_url, shop=shop, **arguments)
        self._visited: set[str] = set()

    async def products(self, visit: Visit) -> AsyncIterator[Product]:
        self._visit, self._products = visit, MacysProducts(visit)
        async for product in self._categories(self._roots(), with_children=True):
            yield product
        if self.options.categories:
            return
        async for urls in sitemap_urls(visit, self.options.url, SITEMAPS):
            async for product in self._categories(filter(is_unfiltered, urls)):
                yield product
            async for product in self._products.at(urls):
                yield product
        async for product in self._products.at(visit.missing_urls()):
            yield product

    def _roots(self) -> list[str]:
        for name in self.options.category_names:
            if name.lower() not in DEPARTMENTS:
                raise Stopped(f"the category {name!r} is not men, women or a category's URL")
        wanted = self.options.categories or DEPARTMENTS
        return [urljoin(self.options.url, DEPARTMENTS.get(name.lower(), name)) for name in wanted]

    async def _categories(
        self, roots: Iterable[str], *, with_children: bool = False
    ) -> AsyncIterator[Product]:
        """Each root, and perhaps its children. It goes deeper only where a page lists nothing."""
        waiting: deque[tuple[str, tuple[str, ...], int]] = deque((url, (), 0) for url in roots)
        while waiting:
            url, parents, depth = waiting.popleft()
            identity = category_id(url) or url
            if identity in self._visited:
                continue
            self._visited.add(identity)
            if depth > MAX_CATEGORY_DEPTH:
                self.ledger.drop_list("listing", url, f"more than {MAX_CATEGORY_DEPTH} levels deep")
            elif page := await self._category_page(url, may_be_gone=True):
                path = (*(page.parents or parents), page.name)
                async for product in self._listed(CATEGORY_SEPARATOR.join(path), page):
                    yield product
                if (with_children and not depth) or not page.products:
                    waiting.extend((child, path, depth + 1) for child in page.subcategories)

    async def _listed(self, category: str, page: CategoryPage) -> AsyncIterator[Product]:
        """Follow the paging until it ends or brings nothing new."""
        positions: dict[str, int] = {}
        shelf: list[str] = []
        self.ledger.shelves.setdefault(category, shelf)
        for _ in range(MAX_LISTING_PAGES):
            fresh = [i for i in page.products if i not in positions]
            positions |= {i: place for place, i in enumerate(fresh, start=len(positions) + 1)}
            shelf += fresh
            self.ledger.shelved_only.update(fresh)
            async for product in self._products.at(page.products[i] for i in fresh):
                former = self.ledger.former.get(product.id, Stored()).categories
                categories = tuple(sorted({category, *former}))
                yield replace(product, categories=categories, listing_rank=positions[product.id])
            following = (
                await self._category_page(page.next_page) if fresh and page.next_page else None
            )
            if following is None:
                return
            page = following
        self.ledger.drop_list("listing", page.next_page, f"more than {MAX_LISTING_PAGES:,} pages")

    async def _category_page(self, url: str, *, may_be_gone: bool = False) -> CategoryPage | None:
        try:
            page, _ = await self._visit.page(url, drawn=False)
            with reading(url):
                return parse_category(page)
        except Dropped as problem:
            is_gone = may_be_gone and problem.cause is Cause.GONE
            (self.ledger.drop if is_gone else self.ledger.drop_list)("listing", url, problem)
            return None
