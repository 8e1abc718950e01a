"""Each run's state, which until now had to be read from the wording of its outcome."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("state", sa.Text, nullable=False, server_default="running"))
    runs = sa.table("runs", sa.column("state", sa.Text), sa.column("outcome", sa.Text))
    outcome = runs.c.outcome
    state = sa.case(
        (outcome == "finished", "finished"),
        (outcome.startswith("finished"), "degraded"),
        (outcome.startswith("interrupted ("), "interrupted"),
        (outcome.startswith("stopped at the limit of "), "interrupted"),
        else_="failed",
    )
    op.execute(runs.update().where(outcome.is_not(None)).values(state=state))
