"""A made-up shop of the paper's size on loopback: is everything stored, and at what cost?

python -m benchmarks.crawl_scale [--spider macys|shop] [--products 66000]

The crawl with the store and the one without run at the same time, so that they meet the same
load.
"""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import shelfbridge
from benchmarks.measuring import Usage, of_python
from dataset.product import ALSO_SHOPPED, Product
from shelfbridge.demo.macys_site import site_pages
from shelfbridge.demo.plain_site import plain_pages
from shelfbridge.demo.products import made_up_products
from shelfbridge.demo.server import serving, static_site

_CATEGORIES = 102
_LINKS = 6


def large_shop(size: int) -> list[Product]:
    models, chance = made_up_products(), random.Random(0)
    return [
        replace(
            model := models[n % len(models)],
            id=str(n + 1),
            description="\n".join([model.description] * 5),
            categories=(f"Women > Shelf {n % _CATEGORIES}",),
            related=tuple(
                str((n + step) % size + 1) for step in chance.sample(range(1, size), _LINKS)
            ),
            related_kinds=(ALSO_SHOPPED,) * _LINKS,
        )
        for n in range(size)
    ]


def measure(arguments: list[str]) -> Usage:
    unthrottled = "-sDOWNLOAD_DELAY=0", "-sAUTOTHROTTLE_ENABLED=0"
    return of_python("-m", "scrapy", "crawl", *arguments, *unthrottled, "-ashop=large")


def main(spider: str = "macys", products: int = 66_000) -> None:
    made = large_shop(products)
    pages, address = (site_pages, "base_url") if spider == "macys" else (plain_pages, "url")
    with serving(static_site(pages(made))) as url, TemporaryDirectory() as folder:
        db, crawl = Path(folder, "large.db"), [spider, f"-a{address}={url}"]
        os.environ["SHELFBRIDGE_DB"] = str(db)
        with ThreadPoolExecutor() as pool:
            stored, bare = pool.map(measure, [crawl, [*crawl, "-sITEM_PIPELINES={}"]])
        found = shelfbridge.export("large", db=db)
    arrived = dict(zip(found["id"], map(tuple, found["related"]), strict=True))
    whole = sum(arrived.get(product.id) == product.related for product in made)
    print(f"{whole:,} of {products:,} products arrived with all their links")
    print(f"store       {stored}\nno pipeline {bare}")
    print(
        f"storing costs {stored[0] / bare[0] - 1:.1%} in time, {stored[1] / bare[1] - 1:.1%} in CPU"
    )


if __name__ == "__main__":
    typer.run(main)
