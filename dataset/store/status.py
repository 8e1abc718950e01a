"""What the store holds, counted by the database."""

from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, FromClause, Text, func, select

from dataset.normalize.brands import brand_key
from dataset.store.loading import on_sale
from dataset.store.runs import CHANGES, changes_query, in_utc, last_runs
from dataset.store.schema import brands, links, listings, products

_COVERED = ("title", "description", "brand_id", "price", "image", "rating", "review_count")


def shop_status(connection: Connection, shop_id: int) -> dict[str, Any]:
    """Counts, the share of products that have each field, the last run and what it changed."""

    def count(rows: FromClause, *counted: ColumnElement[Any]) -> tuple[int, ...]:
        query = select(*map(func.count, counted)).select_from(rows).where(on_sale(shop_id))
        return tuple(connection.execute(query).one())

    total, *filled = count(products, products.c.id, *(_or_null(products.c[n]) for n in _COVERED))
    categories, listed = count(
        products.join(listings), listings.c.category_id.distinct(), listings.c.product_id.distinct()
    )
    link_count, linked = count(products.join(links), links.c.rank, links.c.product_id.distinct())
    having = {name.removesuffix("_id"): n for name, n in zip(_COVERED, filled, strict=True)}
    having |= {"categories": listed, "related": linked}
    spellings = select(brands.c.name).join(products).where(on_sale(shop_id)).distinct()
    change = changes_query(connection, shop_id).subquery().c.change
    changed = dict(connection.execute(select(change, func.count()).group_by(change)).all())
    last_run, *earlier = last_runs(connection, shop_id)
    return {
        "products": total,
        "brands": len(set(map(brand_key, connection.scalars(spellings))) - {""}),
        "categories": categories,
        "links": link_count,
        **{f"has_{name}": n / max(total, 1) for name, n in having.items()},
        "last_run": last_run.source,
        "started_at": in_utc(last_run.started_at),
        "state": last_run.state,
        "outcome": last_run.outcome or "running, or killed",
        "previous_run": earlier[0].source if earlier else "",
        **{name: changed.get(name, 0) for name in CHANGES},
    }


def _or_null(column: Column[Any]) -> ColumnElement[Any]:
    return func.nullif(column, "") if isinstance(column.type, Text) else column
