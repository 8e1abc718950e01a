"""Where the store and the cache are. Naming a store imports no database code."""

import os
from pathlib import Path

from platformdirs import user_cache_path

STORE_VARIABLE = "SHELFBRIDGE_DB"
DEFAULT_STORE = "shelfbridge.db"

Location = str | os.PathLike[str] | None
"""A path or an SQLAlchemy URL; None for the environment's or else the default store."""


def store_location(given: Location = None) -> str:
    return os.fspath(given or os.environ.get(STORE_VARIABLE) or DEFAULT_STORE)


def cache_location() -> Path:
    """The folder need not exist: a crawl goes on even where it cannot be made."""
    return Path(os.environ.get("SHELFBRIDGE_CACHE") or user_cache_path("shelfbridge"))
