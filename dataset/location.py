"""Where the store is. Kept apart from it so that naming a store imports no database code."""

import os

STORE_VARIABLE = "SHELFBRIDGE_DB"
DEFAULT_STORE = "shelfbridge.db"

Location = str | os.PathLike[str] | None
"""A path or an SQLAlchemy URL; None for the environment's or else the default store."""


def store_location(given: Location = None) -> str:
    return os.fspath(given or os.environ.get(STORE_VARIABLE) or DEFAULT_STORE)
