"""The report on a large made-up shop and three rivals with 26 weeks of history: its size, and how
fast Chromium opens it and answers each kind of click and key.

python -m benchmarks.report_size [PRODUCTS_IN_EACH_SHOP]
"""

import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import shelfbridge
from benchmarks.generated import generated_shop
from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.days import today
from dataset.normalize.options import variant_with
from dataset.product import ALSO_SHOPPED, Product
from dataset.store import Store

SHOPS = ("ours", "first", "second", "third")
_WEEKS, _CATEGORIES = 26, 100
_COLOURS, _SIZES = ("Black", "White", "Blue", "Red", "Green"), ("S", "M", "L")
_CHANGED_WEEKLY, _LAUNCHED_WEEKLY = 0.05, 0.005

_CLICKS = [
    "#views [href*=range]",
    *(f".tabs [href*='tab={tab}']" for tab in ("ladders", "colour", "size", "types", "products")),
    *(".gallery h3 a", "th a", "#views [href*=stock]", "th a:text('Product')", ".more a"),
    *("tbody .name", "#product .carry", "#product li button", "#product .close"),
    *(".tabs [href*=brands]", ".tabs [href*=only-ours]", "#views [href*=prices]"),
    *("th a:text('Difference')", "tbody .name", "#product .close", "#views [href*=changes]"),
    *(".column >> nth=-3", "#views [href*=review]", "#views [href*=summary]"),
    *("[data-key=rival]", "#picker a", "[data-key=category]", "#picker a"),
    *("[data-key=brand]", "#picker a", ".clear", "#views [href*=look-up]"),
]
_START_CLOCK = """for (const kind of ["click", "keydown"]) {
  addEventListener(kind, (event) => { window.started = event.timeStamp }, true);
}"""
_PAINTED = """async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  do await frame(); while (document.querySelector("main").ariaBusy === "true");
  return performance.now() - (window.started ?? 0);
}"""


def store_shops(size: int, db: Path) -> None:
    """Each shop sells a random half of one market, in three sizes."""
    rng = Random(0)
    market = generated_shop(2 * size, 0, [2 * size // _CATEGORIES] * _CATEGORIES).to_frame()
    products = [_product(row, rng) for row in market.to_dict("records")]
    launches = int(size * _LAUNCHED_WEEKLY)
    with Store(db, create=True) as store:
        for shop in SHOPS:
            stock = [_repriced(_at(shop, p), rng) for p in rng.sample(products, len(products))]
            changed, coming = stock[:size], stock[size:]
            listed = list(changed)
            for week in range(_WEEKS + 1):
                parts = [(Catalogue.from_products(shop, changed), COLUMNS)]
                day = today() - timedelta(weeks=_WEEKS - week)
                store.save_all(shop, "made up", parts, complete=not week, at=day)
                rng.shuffle(listed)
                moved = [_repriced(listed.pop(), rng) for _ in range(int(size * _CHANGED_WEEKLY))]
                dropped = [replace(listed.pop(), published=False) for _ in range(launches)]
                new = [coming.pop() for _ in range(launches)]
                listed += moved + new
                changed = moved + new + dropped


def _product(row: dict, rng: Random) -> Product:
    colour = rng.choice(_COLOURS)
    variants = [variant_with([("Colour", colour), ("Size", size)]) for size in _SIZES]
    return Product(
        **{name: row[name] for name in ("id", "title", "description", "brand")},
        categories=(f"Department {row['categories'][0][-1]} > {row['categories'][0]}",),
        related=tuple(row["related"]),
        related_kinds=(ALSO_SHOPPED,) * len(row["related"]),
        currency="USD",
    ).offered_as([replace(variant, price=row["price"]) for variant in variants])


def _at(shop: str, product: Product) -> Product:
    url = f"https://{shop}.example/products/{product.title.replace(' ', '-')}"
    image = f"https://{shop}.example/images/{Random(url).getrandbits(64):x}.jpg"
    return replace(product, url=url, image=image)


def _repriced(product: Product, rng: Random) -> Product:
    price = round(product.price * rng.uniform(0.85, 1.15), 2)
    variants = [replace(v, price=price, available=rng.random() < 0.9) for v in product.variants]
    return product.offered_as(variants)


def measure(path: Path) -> None:
    """From the event to the painted answer, and how much of that was the page's own work."""
    print(f"{path.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page()
        page.add_init_script(_START_CLOCK)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(1000 * m["value"] for m in metrics if m["name"] == "TaskDuration")

        def timed(name: str, action: Callable[[], object]) -> None:
            before = cpu()
            action()
            print(f"{page.evaluate(_PAINTED):6.0f} ms {cpu() - before:6.0f} ms of CPU  {name}")

        timed("open", partial(page.goto, path.as_uri()))
        for selector in _CLICKS:
            target = page.locator(selector).first.element_handle()
            timed(selector, partial(target.evaluate, "element => element.click()"))
        for key in "ba ko":
            timed(f"key {key!r}", partial(page.keyboard.type, key))


def main(size: int) -> None:
    with TemporaryDirectory() as folder:
        db, path = Path(folder, "shops.db"), Path(folder, "report.html")
        store_shops(size, db)
        start = time.perf_counter()
        shelfbridge.report(*SHOPS, out=path, encoder="none", db=db)
        print(f"written in {time.perf_counter() - start:.0f} s")
        measure(path)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
