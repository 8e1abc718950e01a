"""Alembic's entry point. The store passes in its own connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
