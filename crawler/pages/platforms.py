"""Pages of Shopify and WooCommerce shops, which get the ids that those platforms' files use."""

import re
from urllib.parse import unquote, urlsplit

from crawler.pages.dom import Page, attribute

_HANDLE = re.compile(r"/products/([^/]+)/?$")
_POST_ID = re.compile(r"\bpostid-(\d+)")
_WORDPRESS_API = re.compile(r"""api\.w\.org/["'] href=["']([^"']{1,500}/)["']""")
_ACTIVE_CURRENCY = re.compile(r'Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})"')


def platform_id(page: Page) -> str:
    """Empty for any other page."""
    if any(name.startswith("shopify-") for name in page.metas):
        return shopify_handle(page.canonical_url)
    classes = " ".join(attribute(body, "class") for body in page.select("body"))
    post = _POST_ID.search(classes) if "single-product" in classes else None
    return post[1] if post else ""


def shopify_handle(url: str) -> str:
    match = _HANDLE.search(urlsplit(url).path)
    return unquote(match[1]) if match else ""


def shopify_currency(html: str) -> str:
    match = _ACTIVE_CURRENCY.search(html)
    return match[1] if match else ""


def wordpress_api(html: str) -> str:
    """Where the site says that its API is: it may be in a folder, or behind `?rest_route=`."""
    match = _WORDPRESS_API.search(html)
    return match[1] if match else ""
