"""Shops, products, brands, categories, links and runs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "shops",
        sa.Column("id", sa.Integer),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_shops"),
        sa.UniqueConstraint("name", name="uq_shops_name"),
    )
    for table in ("brands", "categories"):
        op.create_table(
            table,
            sa.Column("id", sa.Integer),
            _reference(table, "shop_id", "shops"),
            sa.Column("name", sa.Text, nullable=False),
            sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
            sa.UniqueConstraint("shop_id", "name", name=f"uq_{table}_shop_id_name"),
        )
    texts = ("title", "description", "currency", "sku", "gtin", "model", "url", "image")
    op.create_table(
        "products",
        _reference("products", "shop_id", "shops"),
        sa.Column("id", sa.Text),
        *(sa.Column(name, sa.Text, nullable=False, server_default="") for name in texts),
        _reference("products", "brand_id", "brands", nullable=True),
        sa.Column("price", sa.Double),
        sa.Column("rating", sa.Double),
        sa.Column("review_count", sa.Integer),
        sa.Column("listing_rank", sa.Integer),
        sa.Column("available", sa.Boolean),
        sa.Column("appeared_in", sa.Integer, nullable=False),
        sa.Column("seen_in", sa.Integer, nullable=False),
        sa.Column("vanished_in", sa.Integer),
        sa.Column("previous_price", sa.Double),
        sa.PrimaryKeyConstraint("shop_id", "id", name="pk_products"),
    )
    _create_ranked_list("listings", _reference("listings", "category_id", "categories"))
    _create_ranked_list(
        "links",
        sa.Column("kind", sa.Text),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("computed", sa.Boolean, nullable=False),
        key=("rank", "kind"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer),
        _reference("runs", "shop_id", "shops"),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("complete", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
    )


def _reference(table: str, column: str, to: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{to}")
    return sa.Column(column, sa.Integer, key, nullable=nullable)


def _create_ranked_list(
    table: str, *columns: sa.Column[Any], key: tuple[str, ...] = ("rank",)
) -> None:
    op.create_table(
        table,
        sa.Column("shop_id", sa.Integer),
        sa.Column("product_id", sa.Text),
        sa.Column("rank", sa.Integer),
        *columns,
        sa.PrimaryKeyConstraint("shop_id", "product_id", *key, name=f"pk_{table}"),
        sa.ForeignKeyConstraint(
            ["shop_id", "product_id"],
            ["products.shop_id", "products.id"],
            name=f"fk_{table}_products",
            ondelete="CASCADE",
        ),
        sqlite_with_rowid=False,
    )
