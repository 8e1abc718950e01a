"""Made-up shops of any size, with a real shop's lengths of text and skew of vocabulary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.io.catalogues import catalogue_from_frame

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_TOPIC_SIZE, _VOCABULARY = 50, 30_000


def generated_shop(size: int, seed: int, category_sizes: Sequence[int] = ()) -> Catalogue:
    """Products come in topics, which share words and hold most of each product's four links."""
    rng = np.random.default_rng(seed)
    words = np.array(["".join(parts) for parts in rng.choice(_SYLLABLES, (_VOCABULARY, 3))], object)
    topic = np.arange(size) // _TOPIC_SIZE
    topic_words = rng.integers(_VOCABULARY, size=(topic[-1] + 1, 30))

    def texts(length: int) -> list[str]:
        common = (_VOCABULARY ** rng.random((size, length))).astype(int) - 1
        topical = topic_words[topic[:, None], rng.integers(30, size=(size, length))]
        return list(
            map(" ".join, words[np.where(rng.random((size, length)) < 0.4, topical, common)])
        )

    nearby = topic[:, None] * _TOPIC_SIZE + (60 * rng.random((size, 4)) ** 2).astype(int)
    products = {
        "id": np.arange(size).astype(str),
        "title": texts(8),
        "description": texts(60),
        "brand": words[rng.integers(size // 20 + 2, size=size) % _VOCABULARY],
        "related": (nearby % size).astype(str).tolist(),
        "price": rng.lognormal(4, 0.5, size).round(2),
    }
    if len(category_sizes):
        categories = np.searchsorted(np.cumsum(category_sizes[:-1]), np.arange(size), side="right")
        products["categories"] = [[f"Shelf {number}"] for number in categories]
    return catalogue_from_frame("made up", pd.DataFrame(products))
