"""Any shop: by its platform's JSON if it has any, and otherwise by its pages."""

from collections.abc import AsyncIterator
from urllib.parse import urljoin, urlsplit

from crawler.exceptions import Cause, Dropped, Stopped
from crawler.middlewares.robots import FORBIDDEN
from crawler.pages.product_page import parse_product
from crawler.session import Session
from crawler.spiders.base import ShopSpider
from crawler.spiders.routes.endpoints import Platform
from crawler.spiders.routes.generic import GenericRoute
from crawler.spiders.routes.shopify import Shopify
from crawler.spiders.routes.woocommerce import WooCommerce
from dataset.product import Product

PLATFORMS = (Shopify, WooCommerce)


class AnyShopSpider(ShopSpider):
    name = "shop"
    parse_product = staticmethod(parse_product)

    async def products(self, session: Session) -> AsyncIterator[Product]:
        home, html = await self._home_page(session)
        route = await self._route(session, home, html)
        for url in self.options.category_urls:
            async for product in route.category(urljoin(home, url)):
                yield product
        if self.options.category_names or not self.options.categories:
            session.filters_by_name = bool(self.options.category_names)
            async for product in route.whole_shop():
                yield product

    async def _home_page(self, session: Session) -> tuple[str, str]:
        """Where the URL leads, and what stands there. The rest may work without it."""
        try:
            response = await session.text(self.options.url)
        except Dropped as problem:
            if problem.cause is Cause.REFUSED:
                raise Stopped(str(problem)) from problem
            if problem.cause is Cause.DISALLOWED and str(problem) != FORBIDDEN:
                raise Stopped(f"{self.options.url} {problem}; crawl that one instead") from problem
            self.crawl_state.drop("page", self.options.url, problem)
            return self.options.url, ""
        if urlsplit(response.url).path == "/password":
            raise Stopped("the shop denied access: it asks for a password")
        return response.url, response.text

    async def _route(self, session: Session, home: str, html: str) -> Platform | GenericRoute:
        for platform in (route(session, home, html) for route in PLATFORMS):
            if await platform.all_products.exists(expected=platform.name in html.lower()):
                self.crawl_state.optional_columns = platform.optional_columns
                return platform
        return GenericRoute(session, home)
