"""Pages rendered by Chromium. It has no network: Scrapy fetches whatever it asks for.

So robots.txt, the shop's hosts, the delay and the size limits hold for a page's scripts too,
and for each step of a redirect, which a browser would otherwise follow unasked.
"""

import asyncio
import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from crawler.exceptions import Dropped, Stopped
from crawler.pages.urls import is_action

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

MAX_REQUESTS_PER_PAGE = 100
MAX_SECONDS_PER_PAGE = 180
_IDLE_SECONDS = 0.5
_CACHED_SCRIPT_BYTES = 32 * 2**20
_PASSED_ON = ("accept", "content-type", "x-requested-with")
_SCROLL = """async () => {
    for (let top = 0, n = 0; top < document.documentElement.scrollHeight && n < 30; n++) {
        window.scrollTo(0, top += innerHeight);
        await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    }
}"""


def browser_settings(program: str) -> dict[str, Any]:
    handler = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
    return {
        "DOWNLOAD_HANDLERS_BY_NAME": {"browser": handler},
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": MAX_SECONDS_PER_PAGE * 1000,
        "PLAYWRIGHT_LAUNCH_OPTIONS": {
            "executable_path": program,
            # Chromium cannot start its sandbox as root.
            "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
            "args": [
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--no-proxy-server",
                "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-quic",
                "--disable-sync",
            ],
        },
    }


class Browser:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._scripts: dict[str, tuple[str, bytes]] = {}

    async def render(self, response: TextResponse) -> tuple[str, list[str]]:
        """The HTML once the page's scripts are done, and why any of their requests was not met."""
        tab = _Tab(self, response)
        try:
            async with asyncio.timeout(MAX_SECONDS_PER_PAGE):
                rendered = await self.crawler.engine.download_async(tab.request())
        except Exception as error:
            if tab.page is None:
                raise Stopped(f"the browser did not start: {str(error).splitlines()[0]}") from error
            return response.text, ["the page could not be rendered"]
        finally:
            await tab.close()
        if tab.stopped:
            raise tab.stopped
        return rendered.text, tab.request_errors

    async def answer(self, route: Route) -> tuple[int, str, bytes]:
        """The status, type and body. A script is fetched once for all pages."""
        asked = route.request
        if asked.url in self._scripts:
            return (200, *self._scripts[asked.url])
        headers = {name: value for name, value in asked.headers.items() if name in _PASSED_ON}
        request = Request(
            asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer
        )
        response = await self.crawler.engine.download_async(request)
        content = ((response.headers.get("Content-Type") or b"").decode("latin-1"), response.body)
        cached = sum(len(body) for _, body in self._scripts.values())
        is_script = asked.resource_type == "script" and response.status == 200
        if is_script and cached < _CACHED_SCRIPT_BYTES:
            self._scripts[asked.url] = content
        return (response.status, *content)


class _Tab:
    """One page in the browser."""

    def __init__(self, browser: Browser, response: TextResponse) -> None:
        self.page: Page | None = None
        self.request_errors: list[str] = []
        self.stopped: Stopped | None = None
        self._browser = browser
        self._response = response
        self._is_loaded = False
        self._asked = self._waiting = 0
        self._active_at = time.monotonic()

    def request(self) -> Request:
        from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

        agent = self._browser.crawler.settings["USER_AGENT"]
        context = {"service_workers": "block", "accept_downloads": False, "user_agent": agent}
        meta = {
            "playwright": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": self._open,
            "playwright_page_methods": [PageMethod(self._wait_until_idle)],
            "download_handler": "browser",
            # The shop's own slot must stay free for the requests that the page makes.
            "download_slot": "browser",
            "autothrottle_dont_adjust_delay": True,
            "dont_retry": True,
            "dont_redirect": True,
        }
        return Request(self._response.url, meta=meta)

    async def close(self) -> None:
        if self.page:
            await self.page.close()

    async def _open(self, page: Page, _request: Request) -> None:
        self.page = page
        await page.route("**", self._route)

    async def _wait_until_idle(self, page: Page) -> None:
        """Panels load when they come into view, and one request may lead to the next."""
        await page.evaluate(_SCROLL)
        self._active_at = time.monotonic()
        while self._waiting or time.monotonic() < self._active_at + _IDLE_SECONDS:
            if page.is_closed():
                return
            await asyncio.sleep(0.05)

    async def _route(self, route: Route) -> None:
        from playwright.async_api import Error

        self._waiting += 1
        with suppress(Error):  # the page was closed meanwhile
            if answer := await self._answer(route):
                status, content_type, body = answer
                await route.fulfill(status=status, content_type=content_type, body=body)
            else:
                await route.abort("aborted")
        self._waiting -= 1

    async def _answer(self, route: Route) -> tuple[int, str, bytes] | None:
        asked = route.request
        if asked.is_navigation_request() and not self._is_loaded:
            self._is_loaded = True
            return 200, "text/html; charset=utf-8", self._response.text.encode()
        is_needed = asked.resource_type in ("script", "xhr", "fetch") and not is_action(asked.url)
        if not is_needed or asked.method not in ("GET", "POST") or self.stopped:
            return None
        self._asked += 1
        try:
            if self._asked > MAX_REQUESTS_PER_PAGE:
                raise Dropped(f"more than {MAX_REQUESTS_PER_PAGE} for one page")
            answer = await self._browser.answer(route)
        except Stopped as stop:
            self.stopped = stop
        except Exception as error:
            self.request_errors.append(str(error) if isinstance(error, Dropped) else "failed")
        else:
            if answer[0] >= 400 and answer[0] != 404:
                self.request_errors.append(f"HTTP {answer[0]}")
            return answer
        finally:
            self._active_at = time.monotonic()
        return None
