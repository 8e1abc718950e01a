"""Staying on the shop's own hosts."""

from urllib.parse import urlsplit

from scrapy import Request

from crawler.exceptions import Cause, Dropped
from crawler.spiders.base import Component


class OwnHostsMiddleware(Component):
    """Every redirect passes here too. Unlike Scrapy's offsite filter, it minds the port."""

    def process_request(self, request: Request) -> None:
        if not self._spider.options.is_own(request.url):
            host = urlsplit(request.url).netloc
            raise Dropped(f"leads to another host, {host}", Cause.DISALLOWED)
        # One delay for all of the shop's hosts.
        request.meta.setdefault("download_slot", "shop")
