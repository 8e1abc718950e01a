"""What Macy's addresses say. An id is a page's identity: paths and other parameters vary."""

import re
from urllib.parse import urlsplit

from w3lib.url import url_query_cleaner, url_query_parameter

_ALSO_SHOPPED_ZONE = re.compile(r"~zPDP_ZONE_A~.*?~zPos(\d+)")


def product_id(url: str) -> str:
    return _digits(url, "ID") if urlsplit(url).path.startswith("/shop/product") else ""


def product_url(url: str) -> str:
    return url_query_cleaner(url, ["ID"])


def category_id(url: str) -> str:
    return _digits(url, "id")


def is_unfiltered(url: str) -> bool:
    """A category as such. Filters, sorting and paging add capitalised steps to its path."""
    return urlsplit(url).path.islower() and bool(category_id(url))


def is_subcategory(url: str, parent_url: str) -> bool:
    parent = urlsplit(parent_url).path.rstrip("/")
    return urlsplit(url).path.startswith(f"{parent}/") and is_unfiltered(url)


def also_shopped_position(url: str) -> int | None:
    """A link's place in "Customers Also Shopped", by its tracking code; None for other panels."""
    match = _ALSO_SHOPPED_ZONE.search(url_query_parameter(url, "tdp") or "")
    return int(match[1]) if match else None


def _digits(url: str, parameter: str) -> str:
    value = url_query_parameter(url, parameter) or ""
    return value if value.isdecimal() else ""
