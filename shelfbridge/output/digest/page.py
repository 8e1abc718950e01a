"""What the digest's template is given."""

from datetime import date, timedelta

import pandas as pd

from dataset.changes import DROPPED, NEW, REPRICED, RESTOCKED, SOLD_OUT, product_counts, rolled_up
from shelfbridge.output.markdown import template

_ROWS = 8
"""The most rows in a table, so that the page is read in a minute."""


def digest(
    shop: str, events: pd.DataFrame, dates: list[date], since: date | None, until: date | None
) -> str:
    """`dates` are those of all the shop's snapshots."""
    taken = [day for day in dates if day <= (until or date.max)]
    categories = rolled_up(events, ["category"])
    activity = categories[[NEW, DROPPED, REPRICED, SOLD_OUT, RESTOCKED]].sum(axis=1)
    busiest = categories.loc[activity.sort_values(ascending=False, kind="stable").index]
    page = template(
        __package__, "digest.md.jinja", amount=_amount, branded=_branded, percent=_percent
    )
    return page.render(
        shop=shop,
        first_day=since and since + timedelta(1),
        latest=max(taken, default=None),
        is_stale=not taken or (since is not None and taken[-1] <= since),
        is_compared="undercut" in events,
        counts=product_counts(events),
        categories=busiest.head(_ROWS).to_dict("records") if len(categories) > 1 else [],
        sections={
            title: (products.head(_ROWS).to_dict("records"), len(products))
            for title, rows in _sections(events).items()
            if len(products := _one_row_each(rows))
        },
    )


def _sections(events: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each one's events, the most notable first."""
    newest_first = events[::-1]
    kind, of_product = newest_first["change"], newest_first["variant_id"] == ""
    moves = newest_first[kind == REPRICED].sort_values(
        "relative_change", key=abs, ascending=False, kind="stable"
    )
    sections = {
        "Price cuts": moves[moves["new_price"] < moves["old_price"]],
        "Price rises": moves[moves["new_price"] > moves["old_price"]],
        "New": newest_first[(kind == NEW) & of_product],
        "Dropped": newest_first[(kind == DROPPED) & of_product],
        "Sold out": newest_first[kind == SOLD_OUT],
        "Restocked": newest_first[kind == RESTOCKED],
    }
    if "undercut" not in events:
        return sections
    latest = newest_first.drop_duplicates(["id", "variant_id"])
    below = latest[(latest["undercut"] > 0).fillna(False)]
    return {"Undercutting us": below.sort_values("undercut", ascending=False), **sections}


def _one_row_each(events: pd.DataFrame) -> pd.DataFrame:
    """Each product's first event, with the number of its other variants that have one."""
    others = events.groupby("id")["variant_id"].transform("nunique") - 1
    return events.assign(others=others).drop_duplicates("id")


def _amount(price: float | None, currency: str) -> str:
    return "" if pd.isna(price) else f"{price:,.2f} {currency}".strip()


def _branded(title: str, brand: str) -> str:
    return title if brand.casefold() in title.casefold() else f"{brand} {title}"


def _percent(change: float | None) -> str:
    return "" if pd.isna(change) else f" ({change:+.0%})"
