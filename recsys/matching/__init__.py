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
from recsys.matching.matcher import Matches, match

__all__ = [
    "ACCEPT",
    "PAIR",
    "REJECT",
    "RELATED",
    "SAME",
    "UNSURE",
    "Matches",
    "corrected",
    "match",
    "within",
]
