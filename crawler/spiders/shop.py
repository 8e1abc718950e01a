"""Any shop: by its platform's JSON if it has any, and otherwise by its pages."""

from collections.abc import AsyncIterator
from urllib.parse import urljoin, urlsplit

from crawler.errors import Cause, Dropped, Stopped
from crawler.middlewares.robots import FORBIDDEN
from crawler.routes.pages import PageWalk
from crawler.routes.shopify import Shopify
from crawler.routes.woocommerce import WooCommerce
from crawler.spiders.base import ShopSpider
from crawler.visit import Visit
from dataset.product import Product


class AnyShopSpider(ShopSpider):
    name = "shop"

    async def products(self, visit: Visit) -> AsyncIterator[Product]:
        home, html = await self._home_page(visit)
        route = await self._route(visit, home, html)
        for url in self.options.category_urls:
            async for product in route.category(urljoin(home, url)):
                yield product
        if self.options.category_names or not self.options.categories:
            visit.only_categories = self.options.category_names
            async for product in route.whole_shop():
                yield product

    async def _home_page(self, visit: Visit) -> tuple[str, str]:
        """Where the address leads, and what stands there. The rest may work without it."""
        try:
            response = await visit.fetch.text(self.options.url)
        except Dropped as problem:
            if problem.cause is Cause.REFUSED:
                raise Stopped(str(problem)) from problem
            if problem.cause is Cause.OFF_LIMITS and str(problem) != FORBIDDEN:
                raise Stopped(f"{self.options.url} {problem}; crawl that one instead") from problem
            self.ledger.drop("page", self.options.url, problem)
            return self.options.url, ""
        if urlsplit(response.url).path == "/password":
            raise Stopped("the shop denied access: it asks for a password")
        return response.url, response.text

    async def _route(self, visit: Visit, home: str, html: str) -> Shopify | WooCommerce | PageWalk:
        for platform in (Shopify(visit, home, html), WooCommerce(visit, home, html)):
            if await platform.is_used():
                self.unstated = platform.unstated
                return platform
        return PageWalk(visit, home)
