"""Files with a row for each pair of items: a saved related-items table, and clicks on one."""

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import Layout
from dataset.io.table import Table

_PAIR = {"item": ["item"], "related_item": ["related item"]}

RELATED_TABLE = Layout(
    "related items",
    {**_PAIR, "score": ["score"], "item_demand": ["item demand"]},
    required=[*_PAIR, "score"],
)
CLICKS = Layout(
    "clicks",
    {
        **_PAIR,
        "clicks": ["clicks", "clicked"],
        "shown": ["shown", "impressions", "views"],
        "position": ["position", "rank"],
    },
    required=[*_PAIR, "clicks"],
)


def related_table_of(table: Table) -> pd.DataFrame:
    if not len(table):
        raise InputError(f"{table.name} has no related items")
    columns = ("score", "item_demand")
    numbers = {c: table.decimals(c, signed=True).fill_null(0).to_numpy() for c in columns}
    return table.text_frame(*_PAIR).assign(**numbers)


def clicks_of(table: Table) -> pd.DataFrame:
    """Without a `shown` column, each row is one showing."""
    clicks = table.text_frame(*_PAIR).assign(
        **{
            column: table.counts(column).fill_null(missing).to_numpy()
            for column, missing in {"clicks": 0, "shown": 1, "position": 0}.items()
        }
    )
    if (too_many := (clicks["clicks"] > clicks["shown"]).to_numpy()).any():
        raise table.error(int(too_many.argmax()), "more clicks than times shown")
    return clicks
