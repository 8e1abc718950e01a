"""The tables as they are now. A change here needs a migration in `migrations/versions`."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0002"
"""The newest migration. Knowing it spares every command the import of Alembic."""

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _names(table: str) -> Table:
    return Table(
        table,
        metadata,
        Column("id", Integer, primary_key=True),
        Column("shop_id", ForeignKey("shops.id"), nullable=False),
        Column("name", Text, nullable=False),
        UniqueConstraint("shop_id", "name"),
    )


def _ranked_list(table: str, *columns: Column[Any]) -> Table:
    return Table(
        table,
        metadata,
        Column("shop_id", Integer, primary_key=True),
        Column("product_id", Text, primary_key=True),
        Column("rank", Integer, primary_key=True),
        *columns,
        ForeignKeyConstraint(
            ["shop_id", "product_id"], ["products.shop_id", "products.id"], ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )


shops = Table(
    "shops",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)

brands = _names("brands")
categories = _names("categories")

products = Table(
    "products",
    metadata,
    Column("shop_id", ForeignKey("shops.id"), primary_key=True),
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False, server_default=""),
    Column("description", Text, nullable=False, server_default=""),
    Column("brand_id", ForeignKey("brands.id")),
    Column("price", Double),
    Column("currency", Text, nullable=False, server_default=""),
    Column("sku", Text, nullable=False, server_default=""),
    Column("gtin", Text, nullable=False, server_default=""),
    Column("model", Text, nullable=False, server_default=""),
    Column("url", Text, nullable=False, server_default=""),
    Column("image", Text, nullable=False, server_default=""),
    Column("rating", Double),
    Column("review_count", Integer),
    Column("listing_rank", Integer),
    Column("available", Boolean),
    # Numbers of runs. With the price before the last one, they tell what that run changed.
    Column("appeared_in", Integer, nullable=False),
    Column("seen_in", Integer, nullable=False),
    Column("vanished_in", Integer),
    Column("previous_price", Double),
)

listings = _ranked_list(
    "listings", Column("category_id", Integer, ForeignKey("categories.id"), nullable=False)
)

# The target has no foreign key: a page may recommend a product that is stored later, or never.
links = _ranked_list(
    "links",
    Column("kind", Text, primary_key=True),
    Column("target", Text, nullable=False),
    # Worked out from orders rather than read from the shop, so the next crawl must not erase it.
    Column("computed", Boolean, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("shop_id", ForeignKey("shops.id"), nullable=False),
    Column("source", Text, nullable=False),
    Column("started_at", DateTime(timezone=True), nullable=False),
    Column("updated_at", DateTime(timezone=True), nullable=False),
    Column("state", Text, nullable=False, server_default="running"),  # a `RunState`
    Column("outcome", Text),  # for people to read
    Column("complete", Boolean, nullable=False),
)
