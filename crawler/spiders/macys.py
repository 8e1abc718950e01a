"""Macy's: departments, their categories page by page, and then each product once."""

from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response, TextResponse

from crawler.pages.macys.category import CategoryPage, parse_category
from crawler.pages.macys.product import parse_product
from crawler.pages.macys.urls import category_id
from crawler.pages.markup import Page
from crawler.spiders.base import ShopSpider
from dataset.product import CATEGORY_SEPARATOR, Product

DEPARTMENTS = {"men": "/shop/mens-clothing?id=1", "women": "/shop/womens-clothing?id=118"}


@dataclass
class Listing:
    """Where a product's page is, and its position in each category that lists it."""

    url: str
    positions: dict[str, int] = field(default_factory=dict)


class MacysSpider(ShopSpider):
    """`categories` is a comma-separated list of `men`, `women` and category URLs."""

    name = "macys"

    def __init__(
        self,
        base_url: str = "https://www.macys.com",
        shop: str = "macys",
        categories: str = "men,women",
        **kwargs: Any,
    ) -> None:
        super().__init__(base_url, shop, **kwargs)
        wanted = [category.strip() for category in categories.split(",")]
        self.roots = [urljoin(base_url, DEPARTMENTS.get(name.lower(), name)) for name in wanted]
        self.listings: dict[str, Listing] = {}

    async def start(self) -> AsyncIterator[Request]:
        # All listings come first, so that each product is stored once with all its categories.
        await self._walk_categories()
        for product_id, listing in self.listings.items():
            yield Request(
                listing.url,
                self.parse_listed,
                errback=self.skip_failed,
                cb_kwargs={"product_id": product_id},
            )

    def parse_listed(self, response: Response, product_id: str) -> Iterator[Product]:
        product = None
        if isinstance(response, TextResponse):
            product = parse_product(Page(response.text, response.url))
        if product is None or product.id != product_id:
            self.skip(response.url, "not the listed product's page")
            return
        positions = self.listings[product_id].positions
        yield replace(
            product, categories=tuple(sorted(positions)), listing_rank=min(positions.values())
        )

    async def _walk_categories(self) -> None:
        """Each root and the categories it names, going deeper only where one lists nothing."""
        waiting: deque[tuple[str, tuple[str, ...]]] = deque((url, ()) for url in self.roots)
        visited = set()
        while waiting:
            url, parents = waiting.popleft()
            identity = category_id(url) or url
            if identity in visited:
                continue
            visited.add(identity)
            if page := await self._category_page(url):
                path = (*(page.parents or parents), page.name)
                await self._list_products(CATEGORY_SEPARATOR.join(path), page)
                if url in self.roots or not page.products:
                    waiting.extend((child, path) for child in page.subcategories)

    async def _list_products(self, category: str, page: CategoryPage | None) -> None:
        """Follow the paging until it ends or brings nothing new."""
        seen: dict[str, str] = {}
        while page and not page.products.keys() <= seen.keys():
            seen |= page.products
            page = await self._category_page(page.next_page) if page.next_page else None
        for position, (product_id, url) in enumerate(seen.items(), start=1):
            listing = self.listings.setdefault(product_id, Listing(url))
            listing.positions.setdefault(category, position)

    async def _category_page(self, url: str) -> CategoryPage | None:
        response = await self.fetch(url)
        return parse_category(Page(response.text, response.url)) if response else None
