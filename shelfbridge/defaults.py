"""Defaults, and the environment variables that replace them. `--help` imports this module."""

import os
from pathlib import Path

from platformdirs import user_cache_path

DEFAULT_METHOD = "bridge"
DEFAULT_SEEDS = 3
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_VARIABLE = "SHELFBRIDGE_ENCODER"


def cache_folder() -> Path:
    """For what only saves time, and may be deleted."""
    folder = Path(os.environ.get("SHELFBRIDGE_CACHE") or user_cache_path("shelfbridge"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
