"""English words that mark another version of a product. Other languages rely on the model alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from recsys.matching.alignment import Alignment

COLOURS = (
    "black", "white", "silver", "grey", "red", "pink", "blue", "navy", "green", "yellow", "orange",
    "purple", "brown", "gold", "beige",
)  # fmt: skip
EDITIONS = (
    "pro", "max", "plus", "mini", "ultra", "lite", "refill", "travel", "set", "combo", "kit",
    "bundle", "duo", "trio",
)  # fmt: skip
KEYWORDS = {
    "colour": COLOURS,
    "edition": EDITIONS,
    "condition": ("sample", "tester", "refurbished", "used", "multipack"),
    "wearer": ("men", "women", "boys", "girls", "kids"),
    "fit": ("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl", "twin", "queen", "king"),
}
SYNONYMS = {
    "gray": "grey", "blk": "black", "wht": "white", "professional": "pro", "mens": "men",
    "womens": "women", "ladies": "women", "samples": "sample", "decant": "sample",
    "refurb": "refurbished", "renewed": "refurbished", "reconditioned": "refurbished",
    "remanufactured": "refurbished", "preowned": "used", "small": "s", "medium": "m", "large": "l",
    "xsmall": "xs", "xlarge": "xl", "2xl": "xxl", "3xl": "xxxl",
}  # fmt: skip


def lacked_keywords(alignment: Alignment) -> dict[str, NDArray[np.bool_]]:
    """For each kind and side: whether its title has such a word that the other listing lacks."""
    tokenized, words = alignment.tokenized, [word for kind in KEYWORDS.values() for word in kind]
    places = pd.Index(words).get_indexer(pd.Index([SYNONYMS.get(t, t) for t in tokenized.terms]))
    bits = np.where(places >= 0, 1 << places.clip(min=0), 0)

    def used(matrix: sparse.csr_array) -> NDArray[Any]:
        masks, found = np.zeros(tokenized.count, np.int64), np.flatnonzero(bits[matrix.indices])
        owners = np.searchsorted(matrix.indptr, found, side="right") - 1
        np.bitwise_or.at(masks, owners, bits[matrix.indices[found]])
        return masks

    lacked = used(tokenized.names)[alignment.own] & ~used(tokenized.offered)[alignment.other]
    return {
        name: (lacked & sum(1 << words.index(word) for word in kind)).reshape(2, -1) > 0
        for name, kind in KEYWORDS.items()
    }
