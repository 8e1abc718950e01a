"""Whether two titles name one kind of thing, where inferred types fail to say so."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Ints, Mask
from recsys.core.similarity import paired_products
from recsys.core.text import Tokens


@dataclass(frozen=True, eq=False)
class Titles:
    titles: pd.Series
    nouns: pd.Series
    """The word of each title that seems to name the type, or empty."""
    is_sure: Mask
    """Whether that word names the type in most titles that have it."""

    def are_alike(self, first: Ints, second: Ints) -> Mask:
        """With one title or one noun, or where only one noun is sure and the other title has it.

        "Jumbo Bag Toys" is like "Jumbo Bag Apples", but a camera case is not like a camera.
        """
        titles, nouns = self._codes
        alike = (titles[first] == titles[second]) & (titles[first] >= 0)
        alike |= (nouns[first] == nouns[second]) & (nouns[first] >= 0)
        mixed = np.flatnonzero(self.is_sure[first] != self.is_sure[second])
        first, second = first[mixed], second[mixed]
        sure = np.where(self.is_sure[first], first, second)
        words, noun_words = self._words
        has_noun = paired_products(noun_words, words, sure, first + second - sure) > 0
        shared = paired_products(words, words, first[has_noun], second[has_noun])
        alike[mixed[has_noun][shared > 1]] = True
        return np.asarray(alike)

    @cached_property
    def _codes(self) -> list[Ints]:
        texts = self.titles.str.lower(), self.nouns
        return [pd.factorize(text.mask(text == ""))[0] for text in texts]

    @cached_property
    def _words(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        texts = pd.concat([self.titles, self.nouns])
        words = Tokens.words(texts, stem=True, drop_stop_words=True).counts().sign()
        return words[: len(self.titles)], words[len(self.titles) :]
