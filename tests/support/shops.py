"""Made-up shops on loopback, with a log of what they were asked."""

import json
import time
from contextlib import contextmanager
from typing import NamedTuple

import shelfbridge
from dataset.product import Product
from dataset.store import Store
from shelfbridge.demo.plain_site import plain_pages
from shelfbridge.demo.server import Reply, serving
from tests.support.forked import scrapy


class LoggedRequest(NamedTuple):
    path: str
    agent: str
    at: float


class Shop:
    """`replies` may be changed. One may be text, or a function of the request's headers."""

    def __init__(self, replies=()):
        self.replies = dict(replies)
        self.otherwise = lambda path: Reply(status=404)
        self.requests = []
        self.url = None

    def __call__(self, path, headers):
        self.requests.append(LoggedRequest(path, headers["User-Agent"], time.monotonic()))
        reply = self.replies[path] if path in self.replies else self.otherwise(path)
        reply = reply(headers) if callable(reply) else reply
        return Reply(reply.encode()) if isinstance(reply, str) else reply

    @property
    def paths(self):
        return [request.path for request in self.requests]

    @contextmanager
    def served(self, host="127.0.0.1"):
        with serving(self, host) as self.url:
            yield self

    def command(self, *arguments):
        ours = ["-a", f"url={self.url}", "-a", "shop=shop", "-s", "DOWNLOAD_DELAY=0"]
        return ["crawl", "shop", *ours, *arguments]

    def crawl(self, *arguments, exit_code=0):
        """The summary."""
        self.requests.clear()
        done = scrapy(*self.command(*arguments))
        assert done.returncode == exit_code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        assert "Deprecat" not in done.stderr, done.stderr
        return done.stdout


def mugs(count):
    """Each recommends the next two. Odd ones are mugs and even ones jugs."""
    return [
        Product(
            id=f"M{n}",
            title=f"Glazed {'mug' if n % 2 else 'jug'} {n}",
            description=f"Holds {n} dl.",
            brand="Aldermere",
            categories=("Kitchen > Mugs" if n % 2 else "Kitchen > Jugs",),
            related=(f"M{n % count + 1}", f"M{(n + 1) % count + 1}"),
            price=n + 0.5,
            currency="EUR",
            available=True,
        )
        for n in range(1, count + 1)
    ]


def mug_pages(products):
    return plain_pages(products, per_page=2)


def mug_path(n):
    return f"/product/glazed-{'mug' if n % 2 else 'jug'}-{n}-M{n}"


def product_page(name, sku, price, head=""):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
    data = json.dumps({"@type": "Product", "name": name, "sku": sku, "offers": offer})
    return f"<head>{head}<script type=application/ld+json>{data}</script></head><h1>{name}</h1>"


def urlset(paths):
    return f"<urlset>{''.join(f'<url><loc>{path}</loc></url>' for path in paths)}</urlset>"


def as_json(value, **headers):
    return Reply(json.dumps(value).encode(), headers={"Content-Type": "application/json"} | headers)


def redirect(location):
    return Reply(status=302, headers={"Location": location})


def in_turn(*replies):
    """One reply after the other, and the last from then on."""
    waiting = list(replies)
    return lambda headers: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def stored(shop="shop", db=None):
    return shelfbridge.export(shop, db=db).set_index("id")


def variants_of(product_id, *columns):
    with Store() as store:
        variants = store.load("shop").variants.set_index("id")
    own = variants.loc[variants["product_id"] == product_id, list(columns)]
    return dict(zip(own.index, own.to_numpy().tolist(), strict=True))
