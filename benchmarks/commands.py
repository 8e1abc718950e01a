"""Every command and its Python function, on a small, a usual and a ten-times input.

    python -m benchmarks.commands [WORK...] [--sizes N...] [--no-functions]

All inputs are made up, and `bridge` uses no encoder. A command's time includes starting Python.
A function's does not, and is that of its second call if the first took under three seconds.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import shelfbridge
from benchmarks.crawl_scale import large_shop
from benchmarks.generated import generated_shop
from benchmarks.made_up_orders import long_tail
from benchmarks.measuring import Usage, of_command, of_python
from shelfbridge.demo.plain_site import plain_pages
from shelfbridge.demo.server import serving, static_site

SIZES = (200, 2_000, 20_000)
"""Products in each shop. There are a tenth as many pages, and 50 times as many purchases."""

WORK = {
    "import": (
        "import ours.csv --shop new --db imported.db",
        "import_catalogues('ours.csv', shop='new', db=fresh('.db'))",
    ),
    "status": ("status", "status()"),
    "export": ("export ours --out out.csv", "export('ours', out='out.csv')"),
    "build": ("build ours --out graphs", "build('ours', out='graphs')"),
    "experiment": (
        "experiment ours --seeds 1 --out results",
        "experiment('ours', seeds=1, out='results')",
    ),
    "sweep": (
        "experiment ours --seeds 1 --method latent --sweep concepts=8,16,32 --out swept",
        "experiment('ours', seeds=1, methods='latent', sweep=dict(concepts=[8, 16, 32]), "
        "out='swept')",
    ),
    "train": ("train ours --out ranker.npz", "train('ours', out='ranker.npz')"),
    "link": ("link ours theirs --out out.csv", "link('ours', 'theirs', out='out.csv')"),
    "substitute": (
        "link ours theirs --kind substitute --top 4 --out out.csv",
        "link('ours', 'theirs', kind='substitute', top=4, out='out.csv')",
    ),
    "complement": (
        "link export.csv export.csv --kind complement --orders baskets.csv --top 4 "
        "--format shopify --out out.csv",
        "link('export.csv', 'export.csv', kind='complement', orders='baskets.csv', top=4, "
        "format='shopify', out='out.csv')",
    ),
    "match": ("match ours theirs --out out.csv", "match('ours', 'theirs', out='out.csv')"),
    "classify": ("classify ours theirs --out out.csv", "classify('ours', 'theirs', out='out.csv')"),
    "mix": ("mix ours theirs --out out.csv", "mix('ours', 'theirs', out='out.csv')"),
    "gaps": ("gaps ours theirs --out out.csv", "gaps('ours', 'theirs', out='out.csv')"),
    "report": ("report ours theirs --out out.html", "report('ours', 'theirs', out='out.html')"),
    "related": ("related orders.csv --out out.csv", "related('orders.csv', out='out.csv')"),
    "suggest": ("suggest orders.csv --out out.csv", "suggest('orders.csv', out='out.csv')"),
    "extract": ("extract pages --out out.csv", "extract('pages', out='out.csv')"),
    "crawl": (
        "crawl {url} --delay 0 --db crawled.db",
        "crawl('{url}', delay=0, db=fresh('.db'))",
    ),
    "demo": ("demo", "run_demo()"),
    "--help": ("--help", None),
}
_WITHOUT_INPUT = ("demo", "--help")
_RUNS = {"status": 9, "--help": 9}
"""The median counts, since so short a run is easily disturbed."""

_CALLER = """
import timeit, uuid, shelfbridge
fresh = lambda suffix: uuid.uuid4().hex + suffix
call = lambda: shelfbridge.{call}
first = timeit.timeit(call, number=1)
print(first if first > 3 else timeit.timeit(call, number=1))
"""


def overlapping_shops(size: int) -> dict[str, pd.DataFrame]:
    """Made up. Each shares half of its products with the other."""
    categories = [min(size * 3 // 2, 1500)] * max(size // 1000, 1)
    whole = generated_shop(size * 3 // 2, seed=11, category_sizes=categories).to_frame()
    whole = whole.iloc[np.random.default_rng(0).permutation(len(whole))]
    return {"ours": whole.head(size), "theirs": whole.tail(size)}


def shopify_export(shop: pd.DataFrame) -> pd.DataFrame:
    headers = {"id": "Handle", "title": "Title", "description": "Body (HTML)", "brand": "Vendor"}
    headers |= {"price": "Variant Price"}
    constant = {"Option1 Name": "Title", "Option1 Value": "Default Title", "Status": "active"}
    types = "Type " + (shop["id"].astype(int) // 50).astype(str)
    return shop[list(headers)].rename(columns=headers).assign(Type=types, **constant)


def add_on_orders(ids: pd.Series) -> pd.DataFrame:
    """Five orders for each product, with one of two add-ons of another type."""
    ids = ids.astype(int).sort_values().to_numpy()
    rows = np.arange(5 * len(ids))
    add_ons = (rows + 100 + np.random.default_rng(0).integers(2, size=len(rows))) % len(ids)
    items = np.concatenate([ids[rows % len(ids)], ids[add_ons]])
    return pd.DataFrame({"customer": np.tile(rows, 2), "item": items})


def write_inputs(size: int, folder: Path) -> dict[str, str]:
    """Two overlapping shops in a store, orders and saved pages. Returns the pages to serve."""
    shops = overlapping_shops(size)
    shopify_export(shops["ours"]).to_csv(folder / "export.csv", index=False)
    add_on_orders(shops["ours"]["id"]).to_csv(folder / "baskets.csv", index=False)
    for name, shop in shops.items():
        shelfbridge.export(shop, out=folder / f"{name}.csv")
        shelfbridge.import_catalogues(shop, shop=name, db=folder / "shelfbridge.db")
    long_tail(50 * size, size, seed=11).to_csv(folder / "orders.csv", index=False)
    pages = plain_pages(large_shop(size // 10))
    (folder / "pages").mkdir()
    for path, page in pages.items():
        if path.startswith("/product/"):
            (folder / "pages" / f"{Path(path).name}.html").write_text(page, encoding="utf-8")
    return pages


def measure(name: str, folder: Path, url: str, functions: bool) -> str:
    command, call = WORK[name]
    words = command.format(url=url).split()
    runs = [of_command(*words, folder=folder) for _ in range(_RUNS.get(name, 1))]
    median = sorted(runs)[len(runs) // 2]
    cells = [f"{cell(median)}, {median.cpu_seconds:.1f} s CPU"]
    if call and functions:
        usage = of_python("-c", _CALLER.format(call=call.format(url=url)), folder=folder)
        cells.append(cell(usage._replace(seconds=float(usage.printed.split()[-1]))))
    return " | ".join(cells)


def cell(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.gigabytes:.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"Of {', '.join(WORK)}; by default, all")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--functions", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    os.environ |= {"SHELFBRIDGE_ENCODER": "none", "SHELFBRIDGE_DB": "shelfbridge.db"}
    print("| Work | Products | Command | Function |\n|---|--:|--:|--:|")
    for size in options.sizes:
        with (
            TemporaryDirectory() as folder,
            serving(static_site(write_inputs(size, Path(folder)))) as url,
        ):
            for name in options.work or WORK:
                if size == options.sizes[0] or name not in _WITHOUT_INPUT:
                    cells = measure(name, Path(folder), url, options.functions)
                    print(f"| {name} | {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
