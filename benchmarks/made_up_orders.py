"""Made-up purchase histories, each with a structure that is known."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2025-01-01")
MODELS = 12


def long_tail(purchases: int, items: int, seed: int = 0) -> pd.DataFrame:
    """Independent purchases. Popularity follows Zipf's law, and history lengths are log-normal."""
    rng = np.random.default_rng(seed)
    lengths = np.ceil(rng.lognormal(1.6, 1.1, purchases // 8)).astype(int)
    customer = np.repeat(np.arange(1, len(lengths) + 1), lengths)[:purchases]
    share = 1 / (np.arange(items) + 10)
    item = rng.choice(rng.permutation(items), len(customer), p=share / share.sum())
    seconds = rng.integers(365 * 86_400, size=len(customer))
    time = START + pd.to_timedelta(seconds, unit="s")
    return pd.DataFrame({"customer": customer, "item": item, "time": time})


def heavy_buyers(seed: int = 0) -> pd.DataFrame:
    """Independent purchases of 200 items, by customers of whom one in twenty buys far more."""
    rng = np.random.default_rng(seed)
    customer = np.repeat(np.arange(1, 4_001), np.where(np.arange(4_000) % 20, 3, 80))
    return pd.DataFrame({"customer": customer, "item": rng.integers(200, size=len(customer))})


def camera_shop(customers: int = 3_000, seed: int = 0) -> pd.DataFrame:
    """Each buys one camera, often later its battery, a bag and a card; most others buy books."""
    rng = np.random.default_rng(seed)
    rows = []
    for customer in range(1, customers + 1):
        day, model = rng.uniform(0, 300), rng.integers(MODELS)
        if customer % 4 == 0:
            rows.append((customer, f"camera {model}", day))
            for extra in (f"battery {model}", f"bag {model % 2}", f"card {model % 2}"):
                if rng.random() < 0.6:
                    rows.append((customer, extra, day + rng.uniform(1, 20)))
        for book in rng.integers(150, size=1 if customer % 4 == 0 else 4):
            rows.append((customer, f"book {book}", rng.uniform(0, 320)))
    orders = pd.DataFrame(rows, columns=["customer", "item", "time"])
    return orders.assign(time=START + pd.to_timedelta(orders["time"], unit="D"))


def shown(table: pd.DataFrame, appeal: np.ndarray, views: int, seed: int = 0) -> pd.DataFrame:
    """Clicks on a table's rows: likelier with their `appeal`, and less likely further down."""
    position = table.groupby("item").cumcount() + 1
    clicks = np.random.default_rng(seed).binomial(views, 0.2 * appeal / np.sqrt(position))
    return table[["item", "related_item"]].assign(position=position, shown=views, clicks=clicks)
