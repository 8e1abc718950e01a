"""A year of weekly imports of a made-up shop: how the store grows, and the time to write and read.

python -m benchmarks.history [--products 100000] [--weeks 52] [--db URL]

The shop has little text, which makes the first store small, and its changes are scattered over
single variants, which touches the most products. Both make the test harder.
"""

import argparse
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sqlalchemy import text

from benchmarks.measuring import of_command
from dataset.io.writing import write_table
from dataset.store.connection import connect, database_url, sqlite_file

SIZES = ("XS", "S", "M", "L", "XL")
CHANGING_SHARE = 0.02
FIRST_DAY = date(2025, 1, 6)


def first_week(products: int, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each variant."""
    numbers = np.arange(products).repeat(len(SIZES))
    ids = pd.Series(numbers).map("style-{:07}".format)
    sizes = np.tile(SIZES, products)
    columns = {
        "id": ids + "-" + sizes,
        "variant_of": ids,
        "title": "Made-up " + ids,
        "brand": [f"Brand {number % 500}" for number in numbers],
        "categories": [f"Shelf {number % 200}" for number in numbers],
        "size": sizes,
        "price": rng.integers(500, 20_000, products).repeat(len(SIZES)) / 100,
        "currency": "USD",
        "available": True,
    }
    return pd.DataFrame(columns)


def change(shop: pd.DataFrame, rng: np.random.Generator) -> None:
    """Half of the changing variants are repriced, and half sell out or are restocked."""
    changing = rng.choice(len(shop), int(CHANGING_SHARE * len(shop)), replace=False)
    repriced, restocked = np.array_split(changing, 2)
    factors = rng.choice([0.8, 0.9, 1.1, 1.2], len(repriced))
    shop.loc[repriced, "price"] = (shop.loc[repriced, "price"] * factors).round(2)
    shop.loc[restocked, "available"] = ~shop.loc[restocked, "available"]


def megabytes(db: str) -> float:
    url = database_url(db)
    if path := sqlite_file(url):
        return path.stat().st_size / 1e6
    with connect(url).connect() as connection:
        return connection.scalar(text("SELECT pg_database_size(current_database())")) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=100_000)
    parser.add_argument("--weeks", type=int, default=52)
    parser.add_argument("--db", help="An empty store; by default a temporary SQLite file.")
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    shop = first_week(options.products, rng)
    with TemporaryDirectory() as folder:
        db, file = options.db or str(Path(folder, "store.db")), Path(folder, "shop.csv")
        for week in range(options.weeks):
            day = FIRST_DAY + timedelta(weeks=week)
            write_table(shop, file)
            used = of_command(
                "import", file, "--shop", "shop", "--replace", "--at", day, "--db", db
            )
            print(f"import {week + 1:2}: {used} {megabytes(db):7.1f} MB stored", flush=True)
            change(shop, rng)
        for label, since in (("four weeks", day - timedelta(weeks=4)), ("all", FIRST_DAY)):
            out = Path(folder, "changes.csv")
            used = of_command("changes", "shop", "--since", since, "--out", out, "--db", db)
            print(f"changes, {label}: {used} {len(pd.read_csv(out)):,} events")


if __name__ == "__main__":
    main()
