"""Product matching: is this the same product in two shops?"""

from recsys.matching.corrections import REJECT, corrected, verdicts_on, within
from recsys.matching.matcher import RELATED, SAME, UNSURE, Matches, match, relations

__all__ = [
    "REJECT",
    "RELATED",
    "SAME",
    "UNSURE",
    "Matches",
    "corrected",
    "match",
    "relations",
    "verdicts_on",
    "within",
]
