"""What the store holds, counted by the database."""

from typing import Any

import pandas as pd
from sqlalchemy import Column, ColumnElement, Connection, FromClause, Text, case, func, select

from dataset.changes import ABSENT, product_counts
from dataset.normalize.brands import brand_key
from dataset.store import history
from dataset.store.bulk import fetch_frame
from dataset.store.loading import not_vanished
from dataset.store.runs import in_utc, last_runs
from dataset.store.schema import brands, categories, links, listings, products, variants

_COVERED = ("title", "description", "brand_id", "price", "image", "rating", "review_count")


def shop_status(connection: Connection, shop_id: int) -> dict[str, Any]:
    """Counts, the share of products that have each field, the last run and what it changed."""

    def count(rows: FromClause, *counted: ColumnElement[Any]) -> tuple[int, ...]:
        query = select(*map(func.count, counted)).select_from(rows).where(not_vanished(shop_id))
        return tuple(connection.execute(query).one())

    total, *filled = count(products, products.c.id, *(_or_null(products.c[n]) for n in _COVERED))
    category_count, listed = count(
        products.join(listings), listings.c.category_id.distinct(), listings.c.product_id.distinct()
    )
    link_count, linked = count(products.join(links), links.c.rank, links.c.product_id.distinct())
    having = {name.removesuffix("_id"): n for name, n in zip(_COVERED, filled, strict=True)}
    having |= {"categories": listed, "related": linked}
    spellings = select(brands.c.name).join(products).where(not_vanished(shop_id)).distinct()
    (variant_count,) = count(products.join(variants), variants.c.id)
    (absent,) = count(products, case((history.is_absent(connection, shop_id), 1)))
    events = history.events(connection, history.of_last_run(connection, shop_id))
    last_run, *earlier = last_runs(connection, shop_id)
    return {
        "products": total,
        "brands": len(set(map(brand_key, connection.scalars(spellings))) - {""}),
        "categories": category_count,
        "links": link_count,
        **{f"has_{name}": n / max(total, 1) for name, n in having.items()},
        "last_run": last_run.source,
        "started_at": in_utc(last_run.started_at),
        "state": last_run.state,
        "outcome": last_run.outcome or "running, or killed",
        "previous_run": earlier[0].source if earlier else "",
        **product_counts(events),
        ABSENT: absent,
        "variants": variant_count,
    }


def category_sizes(connection: Connection, shop_id: int) -> pd.DataFrame:
    """Each `category` with its number of `products`, the largest first."""
    sizes = (
        select(categories.c.name.label("category"), func.count().label("products"))
        .select_from(products.join(listings).join(categories))
        .where(not_vanished(shop_id))
        .group_by(categories.c.name)
    )
    table = fetch_frame(connection, sizes)
    return table.sort_values(["products", "category"], ascending=[False, True], ignore_index=True)


def _or_null(column: Column[Any]) -> ColumnElement[Any]:
    return func.nullif(column, "") if isinstance(column.type, Text) else column
