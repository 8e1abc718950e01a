"""What the model sees of two listings by themselves. No feature names a brand, shop or product.

A feature has a value for each pair, or two rows of them: one from each listing's side.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.normalize.quantities import AMOUNT, CONVERSION, COUNT, DIMENSIONS, LENGTH, ROUNDING
from recsys.core.arrays import Ints
from recsys.matching.alignment import Alignment, cells, counterparts, within
from recsys.matching.keywords import lacked_keywords
from recsys.matching.ragged import explode, group_max, group_sum

Features = dict[str, NDArray[Any]]
Named = Iterator[tuple[str, NDArray[Any]]]

_MUTUAL = {
    "rarest_missing", "rarest_undescribed", "missing_letters", "missing_numbers",
    "missing_short_numbers", "missing_year", "missing_colour", "missing_sibling_term",
    "missing_telling_term", "code_missing", "number_missing", "number_differs", "prefix_differs",
    "suffix_differs", "quantity_differs", "count_missing", "size_missing", "rival_has",
    "most_surprise", "rare_surprise", "unusual_missing",
}  # fmt: skip
"""One listing often says less than the other. When each lacks something, they disagree."""


def pair_features(alignment: Alignment) -> Features:
    groups = _terms, _siblings, _brands, _codes, _affixes, _quantities, _sizes
    return {name: values for group in groups for name, values in group(alignment)}


def as_table(features: Mapping[str, NDArray[Any]], swapped: NDArray[np.bool_]) -> pd.DataFrame:
    """Side `a` is the left one unless `swapped`, so that no score depends on which shop is ours."""
    columns = {}
    for name, values in features.items():
        if values.ndim == 1:
            columns[name] = values
            continue
        columns[f"{name}_a"], columns[f"{name}_b"] = np.where(swapped, values[::-1], values)
        if name in _MUTUAL:
            columns[f"{name}_both"] = values.min(axis=0)
    matrix = np.array(list(columns.values()), np.float32)
    return pd.DataFrame(matrix.T, columns=list(columns), copy=False)


def _terms(alignment: Alignment) -> Named:
    tokenized, terms, missing = alignment.tokenized, alignment.terms, alignment.missing
    total, peak = alignment.total, alignment.peak
    idf, is_number = tokenized.idf[terms], tokenized.is_number[terms]
    is_short = tokenized.spellings.lengths[terms] <= 2
    is_year = ((tokenized.numbers >= 1990) & (tokenized.numbers <= 2040))[terms]
    mass, lost = total(idf) + 1e-6, idf * missing
    yield "missing_share", total(lost) / mass
    yield "rarest_shared", peak(idf - lost)
    yield "missing_words", np.log1p(total(lost * ~(is_number | is_short)))
    yield "rarest_missing", peak(lost * ~(is_number | is_short))
    yield "missing_letters", np.log1p(total(missing * (is_short & ~is_number)))
    yield "missing_numbers", np.log1p(total(missing * is_number))
    yield "missing_short_numbers", np.log1p(total(missing * (is_number & is_short)))
    yield "shared_numbers", np.log1p(total((idf - lost) * is_number))
    yield "missing_year", peak(missing * is_year)
    yield "described_share", total(lost * alignment.described) / mass
    yield "rarest_undescribed", peak(lost * ~(alignment.described | is_short))
    lacked = lacked_keywords(alignment)
    yield "missing_colour", lacked["colour"]
    yield "missing_edition", lacked["edition"]


def _siblings(alignment: Alignment) -> Named:
    """A shop's own near-duplicates show which terms make another product."""
    tokenized, uses = alignment.tokenized, alignment.tokenized.names.indices
    tells, count = tokenized.tells_siblings_apart, len(tokenized.terms)
    often = np.sqrt(group_sum(uses, tells, count) / (np.bincount(uses, minlength=count) + 2))
    yield "missing_sibling_term", alignment.peak(tells[alignment.places] * alignment.missing)
    yield "shared_sibling_term", alignment.peak(tells[alignment.places] * alignment.likeness)
    yield "missing_telling_term", alignment.peak(often[alignment.terms] * alignment.missing)


def _brands(alignment: Alignment) -> Named:
    tokenized = alignment.tokenized
    sides, places = explode(tokenized.brand_terms.indptr, alignment.own)
    terms = tokenized.brand_terms.indices[places].astype(np.int64)
    likeness = counterparts(tokenized, terms, alignment.other[sides], alignment.config)
    named = alignment.peak(likeness, sides)
    # A brand that the other shop never names may be a distributor, or a word for "unknown".
    yield "brand_named", named
    yield "brand_missing", alignment.peak(tokenized.in_both_shops[terms], sides) * (1 - named)


def _codes(alignment: Alignment) -> Named:
    tokenized, (listed, strings, spellings, weights) = (
        alignment.tokenized,
        alignment.tokenized.codes,
    )
    sides, places = explode(listed.indptr, alignment.own)
    codes, others = listed.indices[places].astype(np.int64), alignment.other[sides]
    stated = within(tokenized.run_together[others], strings[codes])
    described = within(tokenized.descriptions[others], strings[codes])
    yield "code", alignment.peak(weights[codes], sides)
    yield "code_stated", alignment.peak(weights[codes] * stated, sides)
    yield "code_described", alignment.peak(weights[codes] * (described & ~stated), sides)
    yield "code_missing", alignment.peak(weights[codes] * ~(stated | described), sides)

    owners, places = explode(listed.indptr, others)
    ours, theirs, sides = codes[owners], listed.indices[places].astype(np.int64), sides[owners]
    prefix, suffix = spellings.shared_ends(ours, theirs)
    our_length, their_length = spellings.lengths[ours], spellings.lengths[theirs]
    unexplained = ~stated[owners] & (cells(listed, alignment.own[sides], theirs) == 0)
    shared = np.where(unexplained & (prefix + suffix >= 2), prefix + suffix, 0)
    nearness = shared / np.maximum(our_length, their_length)
    forks = (prefix < our_length) & (prefix < their_length)
    at_fork = spellings.forwards[[ours, theirs], prefix]
    at_digit = ((at_fork >= ord("0")) & (at_fork <= ord("9"))).any(axis=0)
    yield "code_equal", alignment.peak(weights[ours] * (ours == theirs), sides)
    yield "code_extends", alignment.peak(nearness * (prefix == their_length), sides)
    yield "code_other_digit", alignment.peak(nearness * (forks & at_digit), sides)
    yield "code_other_letter", alignment.peak(nearness * (forks & ~at_digit), sides)


def _affixes(alignment: Alignment) -> Named:
    """Model codes by their numbers, for shops that space them differently."""
    tokenized, affixes = alignment.tokenized, alignment.tokenized.affixes
    sides, places = explode(affixes.starts, alignment.own)
    numbers, prefixes, others = (
        affixes.numbers[places],
        affixes.prefixes[places],
        alignment.other[sides],
    )
    weights = tokenized.idf[numbers] * tokenized.spellings.lengths[numbers].clip(max=4) / 3
    shared = cells(tokenized.offered, others, numbers) > 0
    same_prefix = within(tokenized.run_together[others], affixes.with_prefix[places])
    same_suffix = within(tokenized.run_together[others], affixes.with_suffix[places])
    has_prefix = (prefixes >= 0) & (cells(tokenized.offered, others, prefixes.clip(min=0)) > 0)
    yield "prefix_differs", alignment.peak(weights * (shared & ~same_prefix), sides)
    yield "suffix_differs", alignment.peak(weights * (shared & ~same_suffix), sides)
    yield "number_missing", alignment.peak(weights * ~(shared | same_prefix), sides)
    yield "number_differs", alignment.peak(weights * (has_prefix & ~(shared | same_prefix)), sides)


def _quantities(alignment: Alignment) -> Named:
    tokenized, (starts, dimensions, numbers, units) = (
        alignment.tokenized,
        alignment.tokenized.quantities,
    )
    values = numbers * units
    is_count, is_amount, is_length = (
        dimensions == DIMENSIONS.index(name) for name in (COUNT, AMOUNT, LENGTH)
    )
    sides, ours = explode(starts, alignment.own)
    others = alignment.other[sides]

    def any_of(owners: Ints, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(owners[flags], minlength=len(ours)) > 0

    owners, theirs = explode(starts, others)
    alike = dimensions[ours][owners] == dimensions[theirs]
    metric = np.log10(units[ours][owners] / units[theirs]) % 1 == 0
    leeway = np.where(metric, ROUNDING, CONVERSION) * ~is_count[theirs]
    close = np.isclose(values[ours][owners], values[theirs], rtol=leeway)
    comparable, agrees = any_of(owners, alike), any_of(owners, alike & close)
    # The other may give the number in a unit that is unknown here, or in none.
    owners, places = explode(tokenized.offered.indptr, others)
    said = any_of(
        owners, tokenized.numbers[tokenized.offered.indices[places]] == numbers[ours][owners]
    )

    # 6 x 1.5 l is 9 l.
    listings = np.repeat(np.arange(tokenized.count), np.diff(starts))
    amounts = group_max(listings, values * is_amount, tokenized.count)
    totals = amounts * group_max(listings, values * is_count, tokenized.count)
    adds_up = np.isclose(totals[alignment.own], amounts[alignment.other], rtol=ROUNDING)
    adds_up = np.tile((adds_up & (totals[alignment.own] > 0)).reshape(2, -1).any(axis=0), 2)
    agrees |= adds_up[sides] & (is_amount | is_count)[ours]

    size, pack = ~is_count[ours], is_count[ours] & (values[ours] > 1)
    yield "quantity_agrees", alignment.peak(size & (agrees | said & ~comparable), sides)
    yield "quantity_differs", alignment.peak(size & comparable & ~agrees, sides)
    yield "length_differs", alignment.peak(is_length[ours] & comparable & ~agrees, sides)
    yield "quantity_unstated", alignment.peak(size & ~comparable & ~said, sides)
    yield "count_agrees", alignment.peak(pack & (agrees | said), sides)
    yield "count_missing", alignment.peak(pack & ~(agrees | said), sides)


def _sizes(alignment: Alignment) -> Named:
    """The numbers in the `size` column, whatever the language of its units."""
    tokenized = alignment.tokenized
    sides, places = explode(tokenized.size_terms.indptr, alignment.own)
    terms = tokenized.size_terms.indices[places].astype(np.int64)
    telling = tokenized.is_number[terms] & (tokenized.numbers[terms] != 1)
    sides, terms = sides[telling], terms[telling]
    likeness = counterparts(tokenized, terms, alignment.other[sides], alignment.config)
    found = alignment.peak(likeness > 0.6, sides)
    yield "size_found", found
    yield "size_missing", alignment.peak(np.ones(len(sides)), sides) - found
