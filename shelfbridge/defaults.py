"""Defaults, and the environment variables that replace them. `--help` imports this module."""

from pathlib import Path

from dataset.location import cache_location

DEFAULT_METHOD = "bridge"
DEFAULT_SEEDS = 3
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_VARIABLE = "SHELFBRIDGE_ENCODER"


def cache_folder() -> Path:
    """For what only saves time, and may be deleted."""
    folder = cache_location()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
