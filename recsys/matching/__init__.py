"""Product matching: is this the same product in two shops?"""

from recsys.matching.corrections import (
    ACCEPT,
    PAIR,
    REJECT,
    RELATED,
    SAME,
    UNSURE,
    corrected,
    within,
)
from recsys.matching.listings import MAX_VARIANTS
from recsys.matching.matcher import Matches, match
from recsys.matching.variants import ANY, NONE, OTHER_PACK, pack_sizes, variant_pairs

__all__ = [
    "ACCEPT",
    "ANY",
    "MAX_VARIANTS",
    "NONE",
    "OTHER_PACK",
    "PAIR",
    "REJECT",
    "RELATED",
    "SAME",
    "UNSURE",
    "Matches",
    "corrected",
    "match",
    "pack_sizes",
    "variant_pairs",
    "within",
]
