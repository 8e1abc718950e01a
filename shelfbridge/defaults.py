"""Defaults that the commands show in their help, kept free of slow imports."""

DEFAULT_METHOD = "bridge"
DEFAULT_SEEDS = 3
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_VARIABLE = "SHELFBRIDGE_ENCODER"
