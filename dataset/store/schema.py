"""The tables as they are now. A change here needs a migration in `migrations/versions`."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Date,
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

REVISION = "0003"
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


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False, server_default="")


def _list_of_product(table: str, *columns: Column[Any]) -> Table:
    return Table(
        table,
        metadata,
        Column("shop_id", Integer, primary_key=True),
        Column("product_id", Text, primary_key=True),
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
    *map(_text, ("title", "description", "currency", "sku", "gtin", "model", "url", "image")),
    *map(_text, ("size", "colour", "gender")),
    Column("brand_id", ForeignKey("brands.id")),
    Column("price", Double),
    Column("list_price", Double),
    Column("rating", Double),
    Column("review_count", Integer),
    Column("listing_rank", Integer),
    Column("available", Boolean),
    Column("published", Boolean),  # null if no run has said so since revision 0003
    # Numbers of runs.
    Column("seen_in", Integer, nullable=False),
    Column("vanished_in", Integer),
)

# A simple product has no rows here.
variants = _list_of_product(
    "variants",
    Column("id", Text, primary_key=True),
    *map(_text, ("options", "size", "colour", "pack_quantity", "sku", "gtin")),
    Column("price", Double),
    Column("list_price", Double),
    Column("available", Boolean),
    Column("published", Boolean, nullable=False),
)

listings = _list_of_product(
    "listings",
    Column("rank", Integer, primary_key=True),
    Column("category_id", Integer, ForeignKey("categories.id"), nullable=False),
)

# The target has no foreign key: a page may recommend a product that is stored later, or never.
links = _list_of_product(
    "links",
    Column("rank", Integer, primary_key=True),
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

# A day on which a run saved products. A crawl may go on for days, and a failed one has none.
snapshots = Table(
    "snapshots",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("runs.id"), nullable=False),
    Column("date", Date, nullable=False),
)

TRACKED = {
    "listed": Boolean,  # in the shop, and published
    "price": Double,
    "list_price": Double,
    "currency": Text,
    "available": Boolean,
    "review_count": Integer,
    "listing_rank": Integer,
}

# A row holds both values, so that the changes of a month are read from that month's rows alone.
observations = Table(
    "observations",
    metadata,
    Column("snapshot_id", ForeignKey("snapshots.id"), primary_key=True),
    Column("product_id", Text, primary_key=True),
    Column("variant_id", Text, primary_key=True),  # empty for the product as a whole
    *(Column(f"{age}_{name}", kind) for name, kind in TRACKED.items() for age in ("old", "new")),
    sqlite_with_rowid=False,
)
