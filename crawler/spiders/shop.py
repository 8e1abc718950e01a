"""Any shop: by its platform's JSON if it has any, and otherwise by its pages."""

import re
from collections.abc import AsyncIterator
from urllib.parse import urljoin, urlsplit

from crawler.exceptions import Cause, Dropped, Stopped
from crawler.locales import are_compatible, locale_folder, locale_of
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

    def _start_url(self) -> str:
        """The shop's own, or the home page of the locale that the categories' URLs name."""
        url = self.options.url
        named = {locale_folder(c) or _market_folder(c) for c in self.options.category_urls}
        folders = (named | {locale_folder(url)}) - {""}
        if len(folders) > 1:
            raise Stopped(f"a crawl keeps to one locale, not {' and '.join(sorted(folders))}")
        return urljoin(url, folders.pop()) if folders and not locale_folder(url) else url

    async def _home_page(self, session: Session) -> tuple[str, str]:
        """Where the URL leads, and what stands there. The rest may work without it."""
        url = self._start_url()
        try:
            response = await session.text(url, optional=True)
        except Dropped as problem:
            if problem.cause is Cause.REFUSED:
                raise Stopped(str(problem)) from problem
            if problem.cause is Cause.DISALLOWED and str(problem) != FORBIDDEN:
                raise Stopped(f"{url} {problem}; crawl that one instead") from problem
            self.crawl_state.drop("page", url, problem)
            return url, ""
        if urlsplit(response.url).path == f"{locale_folder(response.url)}/password":
            raise Stopped("the shop denied access: it asks for a password")
        if not are_compatible(locale_of(response.url), locale_of(url)):
            raise Stopped(f"{url} leads to another locale, {response.url}; crawl that one instead")
        return response.url, response.text

    async def _route(self, session: Session, home: str, html: str) -> Platform | GenericRoute:
        for platform in (route(session, home, html) for route in PLATFORMS):
            if await platform.all_products.exists(expected=platform.name in html.lower()):
                self.crawl_state.optional_columns = platform.optional_columns
                return platform
        return GenericRoute(session, home, html)


def _market_folder(category_url: str) -> str:
    """Whatever stands before a Shopify collection is a market, however rare its language."""
    match = re.match(r"/[a-z]{2,3}(-[a-z]{2,4})?(?=/collections/)", urlsplit(category_url).path)
    return match[0] if match else ""
