"""When two URLs are one page, and when a URL is the shop's own."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

MAX_URL_LENGTH = 2000

_TRACKING = re.compile(
    r"(utm|mc|pk|mtm|pr|cm|pd_rd|pf_rd|hsa|gad|itm)_.*|_(ga|gl|pos|sid|ss|psq|fid|trk.*)"
    r"|.*clid|[gw]braid|srsltid|ref_?|referr?er|source|src|from|campaign|spm|tdp|aff(iliate)?(_?id)?"
    r"|(php|j)?sess(ion)?_?id|sid|oscsid|zenid",
    re.IGNORECASE,
)
_PICKS_VARIANT = re.compile(
    r"variant(_?id)?|variation(_?id)?|attribute_.*|dwvar_.*|colou?r|size", re.IGNORECASE
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_WITHIN_COLLECTION = re.compile(r"/collections/[^/]+(?=/products/[^/]+/?$)")
_COUNTER = re.compile(r"click|redirect|track", re.IGNORECASE)
_WWW = re.compile(r"^www\d?\.")
_FILE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|pdf|zip|mp[34]|webm|css|js|json|atom|rss|docx?|xlsx?)$",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"^(/[a-z]{2}(-[a-z]{2})?)?/(cart|checkout|log-?(in|out)|sign-?(in|out|up)|(my-?)?account"
    r"|wish-?list|wp-admin|wp-login)[/?.]"
    # A bag or a basket may also be for sale.
    r"|/(cart|basket|bag|wish-?list|compare)/(add|remove|change|update|clear)[/?.]"
    r"|[?&](add[-_]?to[-_]?\w+|remove[-_]\w+|action=(add|buy|remove)\w*|_wpnonce)\b"
    r"|[?&]route=(checkout|account)",
    re.IGNORECASE,
)
_NAMED_BY_REFERENCE = re.compile(r"\.(php|aspx?|jsp|cfm)\?(ref|sid)=[^&]*$", re.IGNORECASE)


def web_url(base: str, href: Any) -> str:
    """`href` made absolute; empty unless it is an http or https URL."""
    if not isinstance(href, str) or not href.strip():
        return ""
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and _server(parts.netloc)[0]
    except ValueError:
        return ""
    return url if is_web and len(url) <= MAX_URL_LENGTH else ""


@lru_cache(maxsize=4096)
def clean_url(url: str) -> str:
    """Without the fragment, and whatever only tracks the visitor or picks a variant."""
    return _without(url, _TRACKING, _PICKS_VARIANT)


@lru_cache(maxsize=4096)
def variant_url(url: str) -> str:
    """As `clean_url`, but it still picks the same variant."""
    return _without(url, _TRACKING)


def variant_parameters(url: str) -> list[tuple[str, str]]:
    pairs = parse_qsl(urlsplit(url).query)
    return sorted(pair for pair in pairs if _PICKS_VARIANT.fullmatch(pair[0]))


def variant_key(url: str) -> str:
    """As `page_key`, but each variant's page has its own."""
    picked = variant_parameters(url) if "?" in url else ()
    return page_key(url) + (f"#{urlencode(picked)}" if picked else "")


def _without(url: str, *parameters: re.Pattern[str]) -> str:
    parts = urlsplit(url)
    pairs = parts.query.split("&")
    kept = [p for p in pairs if not any(name.fullmatch(p.split("=")[0]) for name in parameters)]
    if _NAMED_BY_REFERENCE.search(url):
        kept = [parts.query]
    path = _WITHIN_COLLECTION.sub("", _SESSION_IN_PATH.sub("", parts.path))
    return parts._replace(path=path, query="&".join(filter(None, kept)), fragment="").geturl()


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """Equal for all of a shop's spellings of one page's URL."""
    parts = urlsplit(clean_url(url))
    query = urlencode(sorted(parse_qsl(parts.query, keep_blank_values=True)))
    return (unquote(parts.path).rstrip("/") or "/") + (f"?{query}" if query else "")


def is_within(url: str, shop_url: str, *, subdomains: bool = False) -> bool:
    """On the shop's host, with or without `www`, and on its port."""
    parts = urlsplit(url)
    (host, port), (home, home_port) = _server(parts.netloc), _server(urlsplit(shop_url).netloc)
    same_host = host == home or (subdomains and host.endswith(f".{home}"))
    return parts.scheme in ("http", "https") and same_host and port == home_port


def host_of(url: str) -> str:
    """Without `www`."""
    return _server(urlsplit(url).netloc)[0]


@lru_cache(maxsize=256)
def _server(netloc: str) -> tuple[str, int | None]:
    parts = urlsplit(f"//{netloc}")
    return _WWW.sub("", parts.hostname or ""), None if parts.port in (80, 443) else parts.port


def forwarded_to(url: str) -> str:
    """Where a recommendation service's click counter sends the shopper; empty for other links."""
    parts = urlsplit(url)
    values = (value for _, value in parse_qsl(parts.query)) if _COUNTER.search(parts.path) else ()
    return next(filter(None, (web_url("", value) for value in values)), "")


def is_browsable(url: str) -> bool:
    return not _FILE.search(urlsplit(url).path) and not is_action(url)


def is_action(url: str) -> bool:
    """A link that signs in or fills a basket."""
    parts = urlsplit(url)
    return bool(_ACTION.search(f"{parts.path}?{parts.query}"))
