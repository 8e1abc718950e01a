"""The word that says what a product is, wherever it stands in the title.

"Doormat Red Polkadot" ends in its pattern. But a title names one type only, and most titles with
"polkadot" have another good candidate, while those with "doormat" have none.
"""

import numpy as np
import pandas as pd
from pydantic import Field

from recsys.assortment.types.names import name_key
from recsys.assortment.types.titles import is_english, possible_nouns, without_brands
from recsys.core.parameters import Parameters


class TypeNouns(Parameters):
    """Each word's odds of naming the type of a title that has it, by expectation-maximisation."""

    last_word: float = Field(4, gt=0, description="Factor of a word that ends an English phrase")
    prior_types: float = Field(0.1, gt=0, description="Pseudo-count of titles whose type it names")
    prior_others: float = Field(2, gt=0, description="Pseudo-count of titles where it does not")
    iterations: int = Field(30, ge=1)

    def of(self, products: pd.DataFrame) -> pd.DataFrame:
        """Each product's `noun` or none, and the `share` of its uses in which it names the type."""
        titles = without_brands(products).reset_index(drop=True)
        row, phrase, codes, words = possible_nouns(titles)
        key_of_word, keys = pd.factorize(words.map(name_key))
        key = key_of_word[codes]
        prior = 1 / (1 + phrase - phrase[np.searchsorted(row, row)])
        if is_english(titles):
            prior[np.diff(phrase, append=-1) != 0] *= self.last_word

        uses, odds = np.bincount(key, minlength=len(keys)), np.ones(len(keys))
        for _ in range(self.iterations):
            weights = odds[key] * prior
            named = np.bincount(key, weights / np.bincount(row, weights)[row], len(keys))
            odds = (named + self.prior_types) / (uses - named + self.prior_others)

        spellings = words[np.unique(key_of_word, return_index=True)[1]]
        found = pd.DataFrame({"noun": spellings[key], "share": (odds / (1 + odds))[key]}, row)
        best_first = found.iloc[np.argsort(-odds[key] * prior, kind="stable")]
        best = best_first[~best_first.index.duplicated()].reindex(titles.index)
        return best.fillna({"noun": "", "share": 0}).set_axis(products.index)
