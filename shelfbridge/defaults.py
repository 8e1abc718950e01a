"""Defaults that the commands show in their help, kept free of slow imports."""

DEFAULT_METHOD = "neighborhood"
DEFAULT_SEEDS = 3
