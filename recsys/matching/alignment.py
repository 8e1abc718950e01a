"""Which terms of one listing the other has a counterpart for."""

from functools import cached_property
from operator import contains
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs
from recsys.matching.config import LikenessParameters
from recsys.matching.ragged import explode, group_max, group_sum
from recsys.matching.tokenized import TokenizedListings


class Alignment:
    """Each pair from either side: all the left listings against their right ones, then back.

    `sides`, `places`, `terms` and `likeness` have an entry for each term in each side's title.
    """

    def __init__(
        self, tokenized: TokenizedListings, pairs: Pairs, config: LikenessParameters
    ) -> None:
        self.tokenized, self.pairs, self.config = tokenized, pairs, config
        self.own = np.concatenate([pairs.rows, pairs.columns])
        self.other = np.concatenate([pairs.columns, pairs.rows])
        self.sides, self.places = explode(tokenized.names.indptr, self.own)
        self.terms = tokenized.names.indices[self.places].astype(np.int64)
        self.likeness = counterparts(tokenized, self.terms, self.other[self.sides], config)
        self.missing = 1 - self.likeness

    @cached_property
    def described(self) -> Mask:
        """Whether a term that the other's title lacks is in its description, by its beginning."""
        tokenized = self.tokenized
        is_long = tokenized.spellings.lengths[self.terms] > 2
        asked = np.flatnonzero((self.missing > self.config.min_missing) & is_long)
        stems = np.array([term[:5] for term in tokenized.terms], object)[self.terms[asked]]
        described = np.zeros(len(self.terms), bool)
        described[asked] = within(tokenized.descriptions[self.other[self.sides[asked]]], stems)
        return described

    def total(self, values: NDArray[Any], sides: Ints | None = None) -> Floats:
        """Two rows, for left and right, of each side's sum. The values are by default by term."""
        sums = group_sum(self.sides if sides is None else sides, values, len(self.own))
        return sums.reshape(2, -1)

    def peak(self, values: NDArray[Any], sides: Ints | None = None) -> Floats:
        """As `total`, but each side's highest."""
        highest = group_max(self.sides if sides is None else sides, values, len(self.own))
        return highest.reshape(2, -1)


def counterparts(
    tokenized: TokenizedListings, terms: Ints, listings: Ints, config: LikenessParameters
) -> Floats:
    """How nearly each listing has the term: 1 for the term itself, down to 0 for nothing like it.

    Between lie abbreviations, other endings, typing errors, other units and other spacing.
    """
    likeness = (cells(tokenized.offered, listings, terms) > 0).astype(float)
    is_number = tokenized.is_number[terms]
    for compare, kind, shortest, inside in (
        (_like_words, ~is_number, 4, config.embedded_word),
        (_like_numbers, is_number, 3, config.embedded_number),
    ):
        absent = np.flatnonzero((likeness == 0) & kind)
        owners, places = explode(tokenized.stated.indptr, listings[absent])
        ours, theirs = terms[absent][owners], tokenized.stated.indices[places]
        alike, degrees = compare(tokenized, ours, theirs, config)
        likeness[absent] = group_max(owners[alike], degrees, len(absent))
        long = absent[tokenized.spellings.lengths[terms[absent]] >= shortest]
        found = long[within(tokenized.run_together[listings[long]], tokenized.terms[terms[long]])]
        likeness[found] = likeness[found].clip(min=inside)
    return likeness


def cells(matrix: sparse.csr_array, rows: Ints, columns: NDArray[Any]) -> Floats:
    return np.asarray(matrix[rows, columns], float) if len(rows) else np.zeros(0)


def within(texts: NDArray[Any], parts: NDArray[Any]) -> Mask:
    return np.fromiter(map(contains, texts, parts, strict=True), bool, len(texts))


def _like_words(
    tokenized: TokenizedListings, ours: Ints, theirs: NDArray[Any], config: LikenessParameters
) -> tuple[Ints, Floats]:
    spellings = tokenized.spellings
    first, last = spellings.forwards[:, 0].copy(), spellings.backwards[:, 0].copy()
    alike = np.flatnonzero((first[ours] == first[theirs]) | (last[ours] == last[theirs]))
    ours, theirs = ours[alike], theirs[alike]
    prefix, suffix = spellings.shared_ends(ours, theirs)
    lengths = spellings.lengths[ours], spellings.lengths[theirs]
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    kinds = [
        ((prefix == shorter) & (shorter >= 3), config.truncated),
        ((prefix + suffix >= longer - 1) & (longer >= 5), config.misspelt),
        ((prefix >= 4) & (prefix >= shorter - 2), config.inflected),
        ((prefix + suffix == shorter) & (shorter >= 3), config.contracted),
        ((prefix >= 3) & (prefix >= shorter - 1) | (prefix >= 5), config.same_stem),
        ((prefix == shorter) & (longer > shorter + 1), config.initial),
    ]
    return alike, np.select([kind for kind, _ in kinds], [degree for _, degree in kinds])


def _like_numbers(
    tokenized: TokenizedListings, ours: Ints, theirs: NDArray[Any], config: LikenessParameters
) -> tuple[Ints, Floats]:
    """Equal, or a thousand times apart, as litres and millilitres are."""
    scale = np.log10(tokenized.numbers + 1e-12)
    apart = np.abs(scale[ours] - scale[theirs])
    alike = np.flatnonzero((apart < 1e-9) | (np.abs(apart - 3) < 1e-9))
    return alike, np.full(len(alike), config.rescaled)
