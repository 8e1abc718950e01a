"""Add-ons from a shop's orders, beside a pivot table that counts shared invoices.

    python -m benchmarks.link_orders ONLINE_RETAIL

ONLINE_RETAIL is the UCI file. Both learn from the invoices before a cut, and offer no look-alikes.
The figure is how often a later basket with a product also holds one of the places on its page.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import shelfbridge
from recsys.core.titles import TitleRules
from shelfbridge.api.title_nouns import titles_of

TOP, MAX_BASKET, TEST_INVOICES = 4, 30, 2500
COLUMNS = {
    "InvoiceNo": "order",
    "StockCode": "item",
    "CustomerID": "customer",
    "InvoiceDate": "time",
}


def shared_invoices(lines: pd.DataFrame) -> pd.Series:
    items = lines[["order", "item"]].drop_duplicates()
    pairs = items.merge(items, on="order").set_axis(["order", "left_id", "right_id"], axis=1)
    return pairs[["left_id", "right_id"]].value_counts()


def pivot_table(lines: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    pairs = shared_invoices(lines).reset_index().groupby("left_id").head(20 * TOP)
    typed = shelfbridge.classify(products)
    first, second = (pd.Index(typed["id"]).get_indexer(pairs[e]) for e in ("left_id", "right_id"))
    types = typed["type"].to_numpy()
    alike = (first == second) | ((types[first] == types[second]) & (types[first] != "(unknown)"))
    alike |= TitleRules().are_alike(titles_of(typed.assign(brand="")), first, second)
    return pairs[~alike].groupby("left_id").head(TOP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", type=Path)
    parser.add_argument("--cut", type=float, default=0.6, help="share of the invoices before it")
    parser.add_argument("--invoices", type=int, nargs="+", default=[600, 10_000])
    options = parser.parse_args()
    lines = pd.read_csv(options.orders, dtype={"StockCode": str, "CustomerID": str})
    lines = lines.rename(columns=COLUMNS).query("Quantity > 0 and UnitPrice > 0").dropna()
    lines = lines[lines["item"].str.match(r"\d")]  # the others are charges
    products = lines.groupby(lines["item"].rename("id")).agg(
        title=("Description", "last"), price=("UnitPrice", "median")
    )
    products = products.reset_index()
    number = pd.factorize(lines["order"])[0]
    cut = int(options.cut * number.max())
    is_later = (number >= cut) & (number < cut + TEST_INVOICES)
    later = lines[is_later & (np.bincount(number)[number] <= MAX_BASKET)]
    truth, places = shared_invoices(later), TOP * len(later.drop_duplicates(["order", "item"]))
    for invoices in options.invoices:
        earlier = lines[list(COLUMNS.values())][(number < cut) & (number >= cut - invoices)]
        found = {
            "link": shelfbridge.link(
                products, products, kind="complement", orders=earlier, top=TOP, jobs=1
            ),
            "pivot table": pivot_table(earlier, products),
        }
        for name, links in found.items():
            hits = truth.reindex(pd.MultiIndex.from_frame(links[["left_id", "right_id"]])).sum()
            pages, most = links["left_id"].nunique(), links["right_id"].value_counts().max()
            print(
                f"{invoices:6,} invoices, {name:12} precision@{TOP} {hits / places:.3f}  "
                f"pages {pages:,}  most pages for one add-on {most:,}",
                flush=True,
            )


if __name__ == "__main__":
    main()
