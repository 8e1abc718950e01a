"""Whether two titles name one kind of thing, where no category says so."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.parameters import Parameters
from recsys.core.similarity import paired_products
from recsys.core.text import Tokens


@dataclass(frozen=True, eq=False)
class Titles:
    texts: pd.Series
    """In lower case, without brands, colours and genders."""
    nouns: pd.Series
    """The word of each title that seems to name the type, or empty."""
    shares: Floats
    """Of the titles with that word, how many it names the type of."""

    def take(self, rows: Ints) -> Titles:
        return Titles(self.texts.iloc[rows], self.nouns.iloc[rows], self.shares[rows])

    @cached_property
    def words(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Of the texts and of the nouns, in the same columns."""
        both = pd.concat([self.texts, self.nouns])
        words = Tokens.words(both, stem=True, drop_stop_words=True).counts().sign()
        return words[: len(self.texts)], words[len(self.texts) :]


class TitleRules(Parameters):
    min_noun_share: float = Field(0.7, ge=0, le=1, description="At which a title's noun is sure")
    min_shared_words: int = Field(2, ge=1, description="Of look-alikes with two nouns")
    min_overlap: float = Field(0.4, ge=0, description="Share of the longer title that those make")

    def are_alike(self, titles: Titles, first: Ints, second: Ints) -> Mask:
        """With one noun, or with much the same words, among them the surer noun if it is sure.

        "Jumbo Bag Toys" may be taken for a toy, but has the surer noun of "Jumbo Bag Apples".
        """
        words, nouns = titles.words
        surer = np.where(titles.shares[first] > titles.shares[second], first, second)
        alike = paired_products(nouns, words, surer, first + second - surer) > 0
        alike |= titles.shares[surer] < self.min_noun_share
        shared, lengths = paired_products(words, words, first, second), words.sum(axis=1)
        alike &= shared >= self.min_shared_words
        alike &= shared >= self.min_overlap * np.maximum(lengths[first], lengths[second])
        return np.asarray(alike | are_same(titles.nouns, first, second))


def are_same(names: pd.Series, first: Ints, second: Ints) -> Mask:
    """An empty name is unknown, and so not the same as any."""
    codes = pd.factorize(names.mask(names == ""))[0]
    return np.asarray((codes[first] == codes[second]) & (codes[first] >= 0))
