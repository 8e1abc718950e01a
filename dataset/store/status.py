"""What the store holds, counted by the database."""

from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Text, func, select

from dataset.store.schema import links, listings, products, runs

_COVERED = ("title", "description", "brand_id", "price", "image", "rating", "review_count")


def shop_status(connection: Connection, shop_id: int) -> dict[str, Any]:
    """Counts, the share of products that have each field, and the last run."""

    def count(*counts: ColumnElement[int]) -> tuple[int, ...]:
        return tuple(connection.execute(select(*counts).filter_by(shop_id=shop_id)).one())

    total, brands, *filled = count(
        func.count(products.c.id),
        func.count(products.c.brand_id.distinct()),
        *(_count_filled(products.c[name]) for name in _COVERED),
    )
    categories, listed = count(
        func.count(listings.c.category_id.distinct()), func.count(listings.c.product_id.distinct())
    )
    link_count, linked = count(func.count(links.c.rank), func.count(links.c.product_id.distinct()))
    having = {name.removesuffix("_id"): n for name, n in zip(_COVERED, filled, strict=True)}
    having |= {"categories": listed, "related": linked}
    last_run = connection.execute(
        select(runs).filter_by(shop_id=shop_id).order_by(runs.c.id.desc()).limit(1)
    ).one()
    return {
        "products": total,
        "brands": brands,
        "categories": categories,
        "links": link_count,
        **{f"has_{name}": n / max(total, 1) for name, n in having.items()},
        "last_run": last_run.source,
        "started_at": last_run.started_at,
        "outcome": last_run.outcome or "running, or killed",
    }


def _count_filled(column: Column[Any]) -> ColumnElement[int]:
    return func.count(func.nullif(column, "") if isinstance(column.type, Text) else column)
