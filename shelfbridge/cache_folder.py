import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "SHELFBRIDGE_CACHE"


def cache_folder() -> Path:
    """For what only saves time, and may be deleted."""
    folder = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("shelfbridge"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
