"""Import and build on a made-up shop of two sizes, beside pandas and NetworkX.

python -m benchmarks.datasets [--products 100000 1000000] [--format .jsonl] [--no-peer]
"""

import argparse
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import of_python

LINKS_PER_PRODUCT = 4
PRODUCTS_PER_CATEGORY = 2000
DESCRIPTION_WORDS = 40


def write_shop(path: Path, size: int) -> None:
    """Products in no order, with about 300 characters of text and links inside their category."""
    import numpy as np
    import pandas as pd

    from dataset.io.writing import write_table

    rng = np.random.default_rng(0)
    words = np.array([f"w{number:x}" for number in rng.integers(2**20, size=30_000)], dtype=object)
    ids = np.array([f"P{number:09}" for number in rng.permutation(size)], dtype=object)
    category = np.arange(size) // PRODUCTS_PER_CATEGORY
    within = rng.integers(PRODUCTS_PER_CATEGORY, size=(size, LINKS_PER_PRODUCT))
    targets = (category[:, None] * PRODUCTS_PER_CATEGORY + within) % size

    def texts(length: int) -> list[str]:
        return [" ".join(words[row]) for row in rng.integers(len(words), size=(size, length))]

    products = {
        "id": ids,
        "title": texts(6),
        "description": texts(DESCRIPTION_WORDS),
        "brand": words[rng.zipf(1.3, size) % 5000],
        "categories": [[f"Floor {number % 20} > Shelf {number}"] for number in category],
        "related": ids[targets].tolist(),
        "price": rng.integers(100, 50_000, size) / 100,
    }
    write_table(pd.DataFrame(products).sample(frac=1, random_state=0), path)


def peer_import(file: str, database: str) -> None:
    """What an analyst would write: no checks, and only the keys that an update needs."""
    import pandas as pd

    if file.endswith(".csv"):
        shop = pd.read_csv(file, dtype={"id": str})
        shop = shop.assign(
            **{name: shop[name].str.split("|") for name in ("categories", "related")}
        )
    else:
        shop = pd.read_json(file, lines=True, dtype={"id": str})
    with closing(sqlite3.connect(database)) as connection:
        shop = shop.set_index("id")
        shop.drop(columns=["categories", "related"]).to_sql("products", connection)
        for name in ("categories", "related"):
            shop[name].explode().to_sql(name, connection)


def peer_build(database: str, out: str) -> None:
    import networkx as nx
    import pandas as pd

    with closing(sqlite3.connect(database)) as connection:
        products = pd.read_sql("SELECT * FROM products JOIN categories USING (id)", connection)
        links = pd.read_sql("SELECT * FROM related", connection)
    whole = nx.from_pandas_edgelist(links, "id", "related")
    Path(out).mkdir()
    for number, (_, members) in enumerate(products.groupby("categories")):
        members.to_parquet(f"{out}/{number}-products.parquet")
        edges = nx.to_pandas_edgelist(whole.subgraph(members["id"]))
        edges.to_parquet(f"{out}/{number}-edges.parquet")


def measure(label: str, size: int, folder: str, *arguments: str) -> None:
    wall, cpu, peak, _ = of_python(*arguments, folder=folder)
    print(f"| {label} | {size:,} | {wall:.1f} | {cpu:.1f} | {peak:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--format", choices=[".jsonl", ".csv"], default=".jsonl")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    os.environ["SHELFBRIDGE_DB"] = "store.db"
    file, ours = f"shop{options.format}", ("-m", "shelfbridge")
    peer = "from benchmarks.datasets import *; "
    steps = {
        "import": (*ours, "import", file, "--shop", "shop"),
        "build from the store": (*ours, "build", "shop", "--out", "stored"),
        "build from the file": (*ours, "build", file, "--out", "direct"),
        "export to CSV": (*ours, "export", "shop", "--out", "export.csv"),
    }
    if not options.no_peer:
        steps["pandas: import"] = ("-c", f"{peer}peer_import('{file}', 'peer.db')")
        steps["pandas and NetworkX: build"] = ("-c", f"{peer}peer_build('peer.db', 'peer')")

    print("| Step | Products | Seconds | CPU seconds | Peak GB |\n|---|--:|--:|--:|--:|")
    for size in options.products:
        with TemporaryDirectory() as folder:
            write_shop(Path(folder, file), size)
            for label, arguments in steps.items():
                measure(label, size, folder, *arguments)


if __name__ == "__main__":
    main()
