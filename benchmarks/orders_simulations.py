"""What real orders cannot show, on made-up ones whose truth is known.

python -m benchmarks.orders_simulations
"""

import numpy as np
import pandas as pd

import shelfbridge
from benchmarks.made_up_orders import camera_shop, heavy_buyers, shown


def false_relations() -> None:
    for score in ("naive", "chi-square"):
        table = shelfbridge.related(heavy_buyers(), score=score, top=200)
        print(f"{score}: {(table['score'] > 4).sum():,} of 39,800 unrelated pairs score over 4")


def order_of_purchase(orders: pd.DataFrame) -> None:
    for order in (0, 1):
        table = shelfbridge.related(orders, top=3, parameters={"order": order})
        kind, related_kind = _kinds(table)
        backwards = (related_kind == "camera")[kind.isin(["battery", "bag", "card"])]
        print(f"order={order}: cameras are {backwards.mean():.0%} of an accessory's top three")


def compatibility(orders: pd.DataFrame) -> None:
    table = shelfbridge.related(orders, top=20, relation="all")
    table = table[_kinds(table)[0] == "camera"]
    model, other = (table[c].str.split().str[1].astype(int) for c in ("item", "related_item"))
    kind = _kinds(table)[1]
    fits = other == np.where(kind == "battery", model, model % 2)
    truth = np.select(
        [kind == "camera", kind == "book", fits],
        ["another camera", "a book", "an accessory that fits"],
        "an accessory that does not",
    )
    print(pd.crosstab(truth, table["relation"], rownames=["beside a camera"]))


def clicks(orders: pd.DataFrame) -> None:
    """Each pair has an appeal that purchases do not show."""
    table = shelfbridge.related(orders)
    appeal = np.random.default_rng(0).uniform(size=len(table))
    appeals = table[["item", "related_item"]].assign(appeal=appeal)
    for views in (0, 100, 1_000):
        best = shelfbridge.related(orders, top=3, clicks=shown(table, appeal, views))
        mean = best.merge(appeals, how="left")["appeal"].fillna(0.5).mean()
        print(f"{views:,} views a pair: the top three have a mean appeal of {mean:.2f}")


def _kinds(table: pd.DataFrame) -> list[pd.Series]:
    return [table[column].str.split().str[0] for column in ("item", "related_item")]


if __name__ == "__main__":
    false_relations()
    for simulation in (order_of_purchase, compatibility, clicks):
        simulation(camera_shop())
