"""Variants, and observations in place of each product's one earlier price."""

from datetime import UTC
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_TRACKED = {
    "listed": sa.Boolean,
    "price": sa.Double,
    "list_price": sa.Double,
    "currency": sa.Text,
    "available": sa.Boolean,
    "review_count": sa.Integer,
    "listing_rank": sa.Integer,
}


def upgrade() -> None:
    for column in (
        *_texts("size", "colour", "gender"),
        *_columns(list_price=sa.Double, published=sa.Boolean),
    ):
        op.add_column("products", column)
    op.create_table(
        "variants",
        *_columns(shop_id=sa.Integer, product_id=sa.Text, id=sa.Text),
        *_texts("options", "size", "colour", "pack_quantity", "sku", "gtin"),
        *_columns(price=sa.Double, list_price=sa.Double, available=sa.Boolean),
        sa.Column("published", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "product_id", "id", name="pk_variants"),
        sa.ForeignKeyConstraint(
            ["shop_id", "product_id"],
            ["products.shop_id", "products.id"],
            name="fk_variants_products",
            ondelete="CASCADE",
        ),
        sqlite_with_rowid=False,
    )
    snapshots = op.create_table(
        "snapshots",
        sa.Column("id", sa.Integer),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("date", sa.Date, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_snapshots"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_snapshots_runs"),
    )
    op.create_table(
        "observations",
        *_columns(snapshot_id=sa.Integer, product_id=sa.Text, variant_id=sa.Text),
        *(sa.Column(f"{age}_{n}", kind) for n, kind in _TRACKED.items() for age in ("old", "new")),
        sa.PrimaryKeyConstraint("snapshot_id", "product_id", "variant_id", name="pk_observations"),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["snapshots.id"], name="fk_observations_snapshots"
        ),
        sqlite_with_rowid=False,
    )
    _date_runs(snapshots)
    _observe_what_products_remember()
    op.drop_column("products", "appeared_in")
    op.drop_column("products", "previous_price")


def _date_runs(snapshots: sa.Table) -> None:
    """A snapshot for each run that is known to have saved products."""
    saving = sa.text(
        """SELECT id, updated_at FROM runs WHERE state IN ('finished', 'degraded')
        OR id IN (SELECT appeared_in FROM products UNION SELECT seen_in FROM products)
        ORDER BY id"""
    ).columns(id=sa.Integer, updated_at=sa.DateTime(timezone=True))
    for run, moment in op.get_bind().execute(saving).all():
        day = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone().date()
        op.execute(snapshots.insert().values(run_id=run, date=day))


def _observe_what_products_remember() -> None:
    """Each product's latest arrival, price change and drop, which fall in three different runs."""
    first_run = "(SELECT min(id) FROM runs WHERE runs.shop_id = products.shop_id)"
    first_price = "CASE WHEN seen_in = appeared_in THEN price END"
    for run, values, condition in (
        ("appeared_in", f"FALSE, TRUE, NULL, {first_price}", f"appeared_in > {first_run}"),
        (
            "seen_in",
            "TRUE, TRUE, previous_price, price",
            "seen_in > appeared_in AND price <> previous_price",
        ),
        ("vanished_in", "TRUE, FALSE, price, NULL", "TRUE"),
    ):
        op.execute(
            f"""INSERT INTO observations (snapshot_id, product_id, variant_id, old_currency,
                new_currency, old_listed, new_listed, old_price, new_price)
            SELECT snapshots.id, products.id, '', currency, currency, {values}
            FROM products JOIN snapshots ON run_id = {run} WHERE {condition}"""
        )


def _columns(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in types.items()]


def _texts(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text, nullable=False, server_default="") for name in names]
