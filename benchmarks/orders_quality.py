"""nDCG@10 of each score and extension on real orders, beside implicit.

python -m benchmarks.orders_quality ORDERS [--lists FILE] [--no-als]

The latest tenth of the orders is held out, and what each customer buys for the first time is to be
found. With --lists, a gzipped JSON object of each item's "also bought" items is to be found.
"""

import argparse
import gzip
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from implicit import nearest_neighbours as knn
from implicit.als import AlternatingLeastSquares
from scipy import sparse

from dataset.orders import Orders
from recsys.purchases.holdout import compare, first_purchases, holdout_mask, ndcg
from recsys.purchases.related_items import ItemToItem
from recsys.purchases.scores import SCORES
from recsys.purchases.suggestions import HistoryWeights
from shelfbridge.api.orders import load_orders

TOP = 10
SWITCHES = [
    ("blend", {"closeness": False}),
    ("blend", {"days": 0}),
    ("blend", {"order": 1}),
    ("blend", {"half_life": 60}),
    ("regression", {"trend": 0}),
    ("regression", {"order": 1}),
]
MODELS = [
    (
        " ".join([name, *(f"{key}={value}" for key, value in values.items())]),
        ItemToItem(SCORES[name](**values)),
    )
    for name, values in [*((name, {}) for name in SCORES), *SWITCHES]
]


def next_purchases(orders: Orders, with_als: bool) -> None:
    print(compare(orders, MODELS, HistoryWeights(), TOP).round(4).to_string(index=False))
    for values in ({"ageing": 0}, {"rarity": 0.25}):
        found = compare(
            orders, [("", ItemToItem(SCORES["regression"]()))], HistoryWeights(**values), TOP
        )
        print(f"regression {values}: {found['suggest_ndcg'][0]:.4f}")

    held_out = holdout_mask(orders)
    past, wanted = orders.subset(~held_out), first_purchases(orders, held_out)
    customers = orders.customers.get_indexer(wanted["customer"].unique())
    histories = {"": sparse.csr_matrix(past.counts > 0, dtype=np.float64)}
    if orders.timed:
        histories[", aged"] = aged = histories[""].copy()
        aged.data = 0.5 ** (np.floor(past.moment.max() - past.greatest(past.moment)) / 14)
    for suffix, bought in histories.items():
        for name, model in _peers(bought, with_als):
            items = model.recommend(customers, bought[customers], N=TOP)[0]
            ranked = _ranked(orders.customers[customers], orders.items, items, wanted)
            print(f"implicit {name}{suffix}: {ndcg(ranked, wanted, TOP):.4f}", flush=True)


def published_lists(orders: Orders, path: Path, with_als: bool) -> None:
    lists = pd.Series(json.loads(gzip.decompress(path.read_bytes()))).explode().dropna()
    wanted = pd.DataFrame({"item": lists.index, "related_item": lists.array}).drop_duplicates()
    for name, model in MODELS:
        print(f"{name}: {ndcg(model.table(orders, TOP)[wanted.columns], wanted, TOP):.4f}")
    for name, model in _peers(sparse.csr_matrix(orders.counts > 0, dtype=np.float64), with_als):
        items = model.similar_items(np.arange(len(orders.items)), N=TOP + 1)[0]
        ranked = _ranked(orders.items, orders.items, items, wanted).query("item != related_item")
        print(f"implicit {name}: {ndcg(ranked, wanted, TOP):.4f}", flush=True)


def _peers(bought: sparse.csr_matrix, with_als: bool) -> Iterator[tuple[str, Any]]:
    models = {
        "cosine": knn.CosineRecommender(K=100),
        "tf-idf": knn.TFIDFRecommender(K=100),
        "BM25": knn.BM25Recommender(K=100),
    }
    if with_als:
        models["ALS"] = AlternatingLeastSquares(64, random_state=0)
        models["tuned ALS"] = AlternatingLeastSquares(
            128, regularization=30, alpha=20, iterations=10, random_state=0
        )
    for name, model in models.items():
        model.fit(bought, show_progress=False)
        yield name, model


def _ranked(keys: pd.Index, ids: pd.Index, found: np.ndarray, like: pd.DataFrame) -> pd.DataFrame:
    row, rank = np.nonzero(found >= 0)
    return pd.DataFrame(dict(zip(like.columns, (keys[row], ids[found[row, rank]]), strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", type=Path)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--no-als", dest="als", action="store_false")
    given = parser.parse_args()
    warnings.simplefilter("ignore")  # implicit warns about its own conversions
    if given.lists:
        published_lists(load_orders(given.orders), given.lists, given.als)
    else:
        next_purchases(load_orders(given.orders), given.als)
