"""The first step of `make reproduce`: serve the made-up shop and crawl it."""

import typer

import shelfbridge
from shelfbridge.cli.options import Db
from shelfbridge.demo.macys_site import site_pages
from shelfbridge.demo.products import made_up_products
from shelfbridge.demo.server import serving, static_site


def crawl_made_up_shop(shop: str = "made-up-shop", db: Db = None) -> None:
    with serving(static_site(site_pages(made_up_products()))) as url:
        shelfbridge.crawl("macys", shop=shop, base_url=url, delay=0, db=db)


typer.run(crawl_made_up_shop)
