"""Train the shipped ranker, and a held-out one for each data set that is scored.

    python -m benchmarks.rankers DATA OUT

DATA holds the data sets that docs/benchmarks.md credits. `OUT/ranker.npz` is the one to ship.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import shelfbridge


def magazines(path: Path) -> pd.DataFrame:
    """Those with a description and a link, since nine titles in ten are lost in this file."""
    products = shelfbridge.export(path)
    viewed = [
        [target for target, kind in zip(*links, strict=True) if kind == "also_viewed"]
        for links in products[["related", "related_kinds"]].to_numpy()
    ]
    products = products[["id", "title", "description", "brand"]].assign(related=viewed)
    linked = products["related"].map(bool) | products["id"].isin(products["related"].explode())
    return products[linked & (products["description"].str.len() > 40)]


def giftware(path: Path, links: int = 12) -> pd.DataFrame:
    """A shop with short titles and no brands. Links join products that share many invoices."""
    lines = pd.read_csv(path, dtype=str).dropna().drop_duplicates(["InvoiceNo", "StockCode"])
    lines = lines[lines.groupby("StockCode")["StockCode"].transform("size") >= 5]
    (products, ids), (invoices, _) = (
        pd.factorize(lines["StockCode"]),
        pd.factorize(lines["InvoiceNo"]),
    )
    bought = sparse.csr_array((np.bincount(invoices)[invoices] ** -0.5, (products, invoices)))
    together = (bought @ bought.T).toarray()
    cosines = together / np.sqrt(np.outer(together.diagonal(), together.diagonal()))
    best = np.argsort(-cosines, axis=1, kind="stable")[:, 1 : links + 1]
    related = [list(ids[row[cosines[i, row] > 0.08]]) for i, row in enumerate(best)]
    titles = lines.groupby("StockCode")["Description"].first()[ids].str.lower()
    return pd.DataFrame({"id": ids, "title": titles.to_numpy(), "related": related})


def main(data: Path, out: Path) -> None:
    sources = {
        "beauty": data / "graphs/beauty.jsonl.gz",
        "beauty-add-ons": data / "graphs/beauty-add-ons.jsonl.gz",
        "books": data / "graphs/books.jsonl.gz",
        "magazines": magazines(data / "amazon/meta_Magazine_Subscriptions.json.gz"),
        "giftware": giftware(data / "purchases/online-retail.csv.gz"),
    }
    for held_out in ("beauty", "books"):
        others = [source for name, source in sources.items() if not name.startswith(held_out)]
        shelfbridge.train(*others, out=out / f"without-{held_out}.npz")
    print(shelfbridge.train(*sources.values(), out=out / "ranker.npz"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
