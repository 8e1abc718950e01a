"""What the user asks of a crawl. Scrapy hands every argument over as text."""

import math
import os
import re
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Self
from urllib.parse import urlsplit

from crawler.pages.urls import clean_url, host_of, is_within, web_url
from dataset.columns import COLUMNS
from dataset.errors import InputError

MACYS_URL = "https://www.macys.com"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# On Windows and macOS, browsers are not on PATH.
_INSTALLED_BROWSERS = (
    *(
        rf"%{folder}%\{program}"
        for program in (
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        )
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
    *(
        f"{folder}/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Chromium", "Google Chrome", "Microsoft Edge")
        for folder in ("", "$HOME")
    ),
)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
_ARGUMENTS = ("shop", "categories", "max_pages", "max_minutes", "render", "hosts", "ignore")


@dataclass(frozen=True)
class Options:
    url: str
    shop: str
    categories: tuple[str, ...] = ()
    max_pages: float = math.inf
    max_minutes: float = math.inf
    browser: str = ""
    """The program that renders the pages, if they are to be rendered."""
    hosts: tuple[str, ...] = ()
    """Other hosts that are the shop's own."""
    ignore: tuple[str, ...] = ()
    """Columns that the crawl neither changes nor monitors."""

    @classmethod
    def parse(cls, url: str, arguments: dict[str, Any]) -> Self:
        for name in arguments.keys() - _ARGUMENTS:
            raise InputError(f"there is no argument {name!r}; there are {', '.join(_ARGUMENTS)}")
        given = {name: str(arguments.get(name, "")).strip() for name in _ARGUMENTS}
        url = _parse_url(url)
        ignore = _listed(given["ignore"].lower())
        for column in set(ignore) - (COLUMNS.keys() - {"id"}):
            raise InputError(f"{column!r} is not a column that can be ignored")
        return cls(
            url=url,
            shop=given["shop"] or host_of(url),
            categories=_listed(given["categories"]),
            max_pages=_limit("max_pages", given["max_pages"]),
            max_minutes=_limit("max_minutes", given["max_minutes"]),
            browser=_browser(given["render"]),
            hosts=tuple(_parse_url(host) for host in _listed(given["hosts"])),
            ignore=ignore,
        )

    @property
    def source(self) -> str:
        """Crawls with the same source can resume each other's work."""
        scope = f" ({', '.join(self.categories)})" if self.categories else ""
        return f"crawl {self.url}{scope}{', rendered' if self.browser else ''}"

    @property
    def is_limited(self) -> bool:
        return math.isfinite(min(self.max_pages, self.max_minutes))

    @property
    def category_urls(self) -> list[str]:
        return [name for name in self.categories if name.startswith(("/", "http://", "https://"))]

    @property
    def category_names(self) -> list[str]:
        return [name for name in self.categories if name not in self.category_urls]

    def is_own(self, url: str) -> bool:
        return any(is_within(url, home, subdomains=True) for home in (self.url, *self.hosts))


def spider_for(url: str) -> str:
    return "macys" if is_within(url, MACYS_URL) else "shop"


def _parse_url(typed: str) -> str:
    typed = typed.strip()
    if not typed:
        raise InputError("the shop's address is missing")
    is_bare_host = re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", typed)
    url = web_url("", f"https://{typed}" if is_bare_host else typed)
    if not url:
        raise InputError(f"{typed!r} is not an http or https address")
    if urlsplit(url).username:
        raise InputError("the address holds a user name; only public pages can be crawled")
    return clean_url(url).removesuffix("/") if urlsplit(url).path == "/" else clean_url(url)


def _listed(typed: str) -> tuple[str, ...]:
    r"""Separated by commas; `\,` is a comma in an item."""
    items = (item.replace("\\,", ",").strip() for item in re.split(r"(?<!\\),", typed))
    return tuple(filter(None, items))


def _limit(name: str, typed: str) -> float:
    if not typed:
        return math.inf
    if not re.fullmatch(r"\d*\.?\d+(e-\d+)?", typed) or not float(typed):
        raise InputError(f"{name} must be a number above zero, not {typed!r}")
    return float(typed)


def _browser(render: str) -> str:
    if render.lower() not in _FLAGS:
        raise InputError(f"render must be true or false, not {render!r}")
    if not _FLAGS[render.lower()]:
        return ""
    if not find_spec("scrapy_playwright"):
        raise InputError("rendering needs the render extra: pip install '.[render]'")
    programs = map(os.path.expandvars, (*_BROWSERS, *_INSTALLED_BROWSERS))
    if program := next(filter(None, map(shutil.which, programs)), None):
        return program
    raise InputError("rendering needs Chromium, Chrome or Edge, and none was found")
