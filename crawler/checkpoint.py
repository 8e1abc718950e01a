"""What a limited crawl has read besides products, so that its next turn need not pay for it again.

Otherwise a shop with more listings and articles than the limit would never be finished.
"""

import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from scrapy import Request, Spider
from scrapy.extensions.httpcache import FilesystemCacheStorage
from scrapy.http import Response
from scrapy.settings import Settings

from crawler.options import Options
from dataset.location import store_location


class Checkpoint:
    """Responses in the cache folder. If that cannot be written, they are only downloaded again."""

    def __init__(self, spider: Spider, options: Options) -> None:
        self._spider, self._is_enabled = spider, options.is_limited
        store = store_location()
        owner = repr((store if "://" in store else Path(store).resolve(), options.shop))
        name = f"crawl-{sha256(owner.encode()).hexdigest()[:16]}"
        self._folder = Path(spider.settings["HTTPCACHE_DIR"], name).absolute()
        self._command = repr((options.source, options.max_pages, options.max_minutes)).encode()
        self._seal = self._folder / "command"
        settings = Settings({"HTTPCACHE_DIR": str(self._folder), "HTTPCACHE_GZIP": True})
        self._storage = FilesystemCacheStorage(settings)
        self._storage.open_spider(spider)

    def exists(self) -> bool:
        """Whether the shop's last crawl was this same command, and was stopped in good order."""
        try:
            return self._seal.read_bytes() == self._command
        except OSError:
            return False

    def open(self, *, resume: bool) -> None:
        if resume:
            self._seal.unlink()  # a kill may leave a response half written
        else:
            self.delete()

    def close(self, *, keep: bool) -> None:
        if not (keep and self._is_enabled):
            self.delete()
            return
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._seal.write_bytes(self._command)

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def get(self, request: Request) -> Response | None:
        response = self._is_enabled and self._storage.retrieve_response(self._spider, request)
        return response.replace(request=request, flags=["cached"]) if response else None

    def put(self, response: Response) -> None:
        if self._is_enabled and response.request and "cached" not in response.flags:
            try:
                self._storage.store_response(self._spider, response.request, response)
            except OSError:
                self._is_enabled = False
