"""Every command and its Python function, on a small, a usual and a ten-times input.

    python -m benchmarks.commands [COMMAND...]

All inputs are made up, and `bridge` uses no encoder. A command's time includes starting Python.
A function's does not, and is that of its second call if the first took under three seconds.
"""

import os
import sys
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
    "train": ("train ours --out ranker.npz", "train('ours', out='ranker.npz')"),
    "link": ("link ours theirs --out out.csv", "link('ours', 'theirs', out='out.csv')"),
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


def write_inputs(size: int, folder: Path) -> dict[str, str]:
    """Two overlapping shops in a store, orders and saved pages. Returns the pages to serve."""
    for name, shop in overlapping_shops(size).items():
        shelfbridge.export(shop, out=folder / f"{name}.csv")
        shelfbridge.import_catalogues(shop, shop=name, db=folder / "shelfbridge.db")
    long_tail(50 * size, size, seed=11).to_csv(folder / "orders.csv", index=False)
    pages = plain_pages(large_shop(size // 10))
    (folder / "pages").mkdir()
    for path, page in pages.items():
        if path.startswith("/product/"):
            (folder / "pages" / f"{Path(path).name}.html").write_text(page, encoding="utf-8")
    return pages


def measure(name: str, folder: Path, url: str) -> str:
    command, call = WORK[name]
    words = command.format(url=url).split()
    runs = [of_command(*words, folder=folder) for _ in range(_RUNS.get(name, 1))]
    cells = [cell(sorted(runs)[len(runs) // 2])]
    if call:
        usage = of_python("-c", _CALLER.format(call=call.format(url=url)), folder=folder)
        cells.append(cell(usage._replace(seconds=float(usage.printed.split()[-1]))))
    return " | ".join(cells)


def cell(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.gigabytes:.1f} GB"


def main(names: list[str]) -> None:
    os.environ |= {"SHELFBRIDGE_ENCODER": "none", "SHELFBRIDGE_DB": "shelfbridge.db"}
    print("| Work | Products | Command | Function |\n|---|--:|--:|--:|")
    for size in SIZES:
        with (
            TemporaryDirectory() as folder,
            serving(static_site(write_inputs(size, Path(folder)))) as url,
        ):
            for name in names:
                if size == SIZES[0] or name not in _WITHOUT_INPUT:
                    print(f"| {name} | {size:,} | {measure(name, Path(folder), url)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(WORK))
