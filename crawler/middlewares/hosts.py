"""Staying on the shop's own hosts."""

import asyncio
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from scrapy import Request

from crawler.exceptions import Cause, Dropped
from crawler.spiders.base import Component


class OwnHostsMiddleware(Component):
    """Every redirect passes here too. Unlike Scrapy's offsite filter, it minds the port."""

    async def process_request(self, request: Request) -> None:
        if not self._spider.options.is_own(request.url) and not await self._is_robots(request):
            host = urlsplit(request.url).netloc
            raise Dropped(f"leads to another host, {host}", Cause.DISALLOWED)
        # One delay for all of the shop's hosts.
        request.meta.setdefault("download_slot", "shop")

    async def _is_robots(self, request: Request) -> bool:
        """robots.txt alone may redirect to another host (RFC 9309, 2.3.1.2)."""
        if not request.meta.get("is_robotstxt_request") or "redirect_urls" not in request.meta:
            return False
        return is_as_public(
            await _addresses(request.url), await _addresses(self._spider.options.url)
        )


def is_as_public(addresses: Collection[str], shop_addresses: Collection[str]) -> bool:
    """A shop must not send the crawler into the user's own network."""
    is_local_shop = any(ip_address(address).is_loopback for address in shop_addresses)
    return all(
        ip.is_global or str(ip) in shop_addresses or (ip.is_loopback and is_local_shop)
        for ip in map(ip_address, addresses)
    )


async def _addresses(url: str) -> set[str]:
    """Empty for a name that only a proxy can resolve, or nobody."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(urlsplit(url).hostname, None)
    except OSError, UnicodeError:
        return set()
    return {str(address[0]) for *_, address in found}
