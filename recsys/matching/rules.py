"""What rules a pair out, or keeps it from being `same`, however alike its titles are."""

import re
from collections.abc import Callable, Iterator
from itertools import product, starmap
from typing import NamedTuple

import numpy as np
import pandas as pd

from dataset.normalize.brands import brand_key
from dataset.normalize.quantities import split_quantities
from recsys.core.arrays import Floats, Mask
from recsys.core.pairs import Pairs
from recsys.matching.alignment import Alignment, cells
from recsys.matching.candidates import Candidates
from recsys.matching.config import MatchingParameters
from recsys.matching.identifiers import Identifier
from recsys.matching.keywords import lacked_keywords
from recsys.matching.options import colours_differ, hues_differ, read_option, sizes_differ
from recsys.matching.ragged import explode

_MADE_FOR = re.compile(r"\b(?:for|fits|compatible with) (.+?)(?= - |[,(|]|$)", re.IGNORECASE)
_FINISHES = {"black": "bk", "white": "wh", "blue": "bl"} | {
    word: word[0] for word in ("silver", "stainless", "grey", "graphite", "red", "pink")
}
_MODEL = re.compile(r"(?<![\d.])(\d+)([a-z]{0,2})\b(?!\.\d)")


class Objection(NamedTuple):
    reason: str
    pairs: Mask
    decisive: bool
    """Whether it rules them out. Otherwise they can still be `unsure`."""


def objections(
    candidates: Candidates, plausible: Mask, sure: Mask, config: MatchingParameters
) -> Iterator[Objection]:
    """Of the `plausible` pairs. What the `sure` ones often show is systematic: no objection."""
    features, listings, pairs = candidates.features, candidates.listings, candidates.pairs
    ends = np.array([pairs.rows, pairs.columns])

    def sides(name: str, above: float = 0.5) -> Mask:
        return above < features[[f"{name}_a", f"{name}_b"]].to_numpy().T

    def unless_systematic(found: Mask) -> Mask:
        anchors = np.count_nonzero(sure)
        usual = np.count_nonzero(found & sure) >= max(
            config.systematic_share * anchors, config.min_anchors / 2
        )
        return found & (not usual)

    def compared(column: str, differ: Callable[[str, str], bool], asked: Mask = plausible) -> Mask:
        values, found = listings.table[column].array, np.zeros(len(asked), bool)
        stated = np.asarray(values != "")
        asked = asked & stated[pairs.rows] & stated[pairs.columns]
        texts = (values.take(end[asked]).tolist() for end in ends)
        found[asked] = list(map(differ, *texts, strict=True))
        return found

    lacked, one_model = lacked_keywords(candidates.alignment), _either(sides("code_stated"))
    # Shops write 24' for 24", and measure one appliance in different ways.
    loose = one_model & _both(sides("length_differs"))
    other_size = _both(sides("quantity_differs")) & ~loose
    yield Objection("another size", other_size | compared("size", sizes_differ), True)
    yield Objection("another pack size", _both(sides("count_missing")), True)
    yield Objection("another condition or pack", _either(lacked["condition"]), True)
    yield Objection("another colour", _both(lacked["colour"]), True)
    yield Objection(
        "another colour",
        _no_common_colour(candidates, plausible, hues_differ, _either(lacked["colour"])),
        True,
    )
    yield Objection("another year", _both(sides("missing_year")), True)
    yield Objection("another wearer", _both(lacked["wearer"]), True)
    yield Objection("another size", _both(lacked["fit"]) & ~one_model, True)
    other_brand = compared("brand", lambda a, b: brand_key(a) != brand_key(b)) & ~one_model
    named, shop_name = _brand_named(candidates), _either(_has_usual_brand(listings.table)[ends])
    yield Objection("another brand", other_brand & (named == 0) & ~shop_name, True)
    yield Objection("an accessory", compared("title", _one_is_accessory), True)

    yield Objection("only one states a pack size", _either(sides("count_missing")), False)
    yield Objection("only one names an edition", _either(lacked["edition"]) & ~one_model, False)
    yield Objection(
        "the colours differ",
        _no_common_colour(candidates, plausible, colours_differ, plausible & False),
        False,
    )
    ends_otherwise = _either(
        sides("missing_letters", 0) | sides("missing_numbers", 0) | sides("code_missing", 0)
    )
    sibling = compared(
        "title", _are_siblings, plausible & ends_otherwise & ~_either(sides("code_equal"))
    )
    yield Objection("the model codes differ", unless_systematic(sibling), False)
    renumbered = _both(sides("number_differs", 0.3)) & ~_either(sides("code_equal"))
    yield Objection("the model numbers differ", unless_systematic(renumbered), False)
    swapped = _one_mark_differs(candidates.alignment) & ~one_model
    yield Objection("a number or letter differs", unless_systematic(swapped), False)
    unlike = (other_brand & ~shop_name) | unless_systematic(other_brand & shop_name & (named < 1))
    yield Objection("the brands differ", unlike & (named < 1), False)
    yield Objection("the barcodes differ", candidates.barcode.differs(pairs), False)
    if identifies(candidates.sku, pairs, sure):
        yield Objection("the SKUs differ", candidates.sku.differs(pairs), False)


def identifies(identifier: Identifier, pairs: Pairs, sure: Mask) -> bool:
    """Whether the two shops take it from one source, so that most sure pairs share it."""
    agree, differ = identifier.agrees(pairs) & sure, identifier.differs(pairs) & sure
    return bool(np.count_nonzero(agree) > 2 * np.count_nonzero(differ) + 2)


def _both(sides: Mask) -> Mask:
    return sides[0] & sides[1]


def _either(sides: Mask) -> Mask:
    return sides[0] | sides[1]


def _one_mark_differs(alignment: Alignment) -> Mask:
    """Whether the titles are equal but for a number or a few letters: vitamin C and vitamin E."""
    tokenized, lacked = alignment.tokenized, alignment.missing > 0.3
    lengths, is_number = tokenized.spellings.lengths, tokenized.is_number
    is_letters = (tokenized.spellings.forwards[:, 0] < 128) & ~is_number

    def lack(kind: Mask) -> Mask:
        return alignment.total(lacked & kind[alignment.terms]) == 1

    letters = _both(lack(is_letters & (lengths <= 3))) & _either(lack(lengths <= 2))
    return _both(alignment.total(lacked) == 1) & (letters | _both(lack(is_number & (lengths <= 4))))


def _brand_named(candidates: Candidates) -> Floats:
    """The greater share of a brand's words that the other listing has. MAC is not in Farmacy."""
    alignment, tokenized = candidates.alignment, candidates.listings.tokenized
    sides, places = explode(tokenized.brand_terms.indptr, alignment.own)
    found = cells(tokenized.stated, alignment.other[sides], tokenized.brand_terms.indices[places])
    words = alignment.total(np.ones(len(sides)), sides).clip(min=1)
    return (alignment.total(found, sides) / words).max(axis=0)


def _has_usual_brand(listings: pd.DataFrame, least: int = 10) -> Mask:
    """Whether most of its shop has its brand, which may then be only the shop's name."""
    uses, products = (
        listings.groupby(keys)["id"].transform("size") for keys in (["shop", "brand"], ["shop"])
    )
    return np.asarray((uses > products / 2) & (uses >= least))


def _no_common_colour(
    candidates: Candidates, asked: Mask, differ: Callable[[str, str], bool], by_title: Mask
) -> Mask:
    """Among their variants. For the pairs `by_title`, one listing's title may stand in."""
    listings, pairs = candidates.listings, candidates.pairs
    colours, starts = listings.variants["colour"].tolist(), listings.starts.tolist()
    coloured = np.add.reduceat((listings.variants["colour"] != "").to_numpy(), starts[:-1]) > 0
    ends = np.array([pairs.rows, pairs.columns])
    found = asked & (_both(coloured[ends]) | (_either(coloured[ends]) & by_title))
    for pair in np.flatnonzero(found):
        ours, theirs = (
            set(colours[starts[end] : starts[end + 1]]) - {""} or {listings.table["title"].iat[end]}
            for end in ends[:, pair]
        )
        found[pair] = ours.isdisjoint(theirs) and all(starmap(differ, product(ours, theirs)))
    return found


def _one_is_accessory(*titles: str) -> bool:
    """Whether one says that it is for the very thing that the other is."""
    purposes = [" ".join(_MADE_FOR.findall(title)) for title in titles]
    if not any(purposes):
        return False
    ours, theirs = (read_option(purpose).words for purpose in purposes)
    subjects = read_option(titles[1]).words - theirs, read_option(titles[0]).words - ours
    return any(
        len(subject & purpose) > len(subject) / 2
        for subject, purpose in zip(subjects, (ours, theirs), strict=True)
    )


def _are_siblings(*titles: str) -> bool:
    """Whether one model number ends differently in each: A7, A7R and A7S, or KT441 and KT4410.

    Letters that one adds may stand for the finish, as the K of TZ5K does for black.
    """
    names = [split_quantities(title)[1].casefold() for title in titles]
    ours, theirs = (set(_MODEL.findall(name)) for name in names)
    plain = [re.sub(r"\W", "", title.casefold()) for title in titles]
    finishes = {
        code for word, codes in _FINISHES.items() if word in "".join(plain) for code in codes
    }
    for (number, letters), (other, other_letters) in product(ours - theirs, theirs - ours):
        short, long = sorted((number + letters, other + other_letters), key=len)
        related = number == other or (long.isdigit() and len(short) > 2 and long[:-1] == short)
        finish = long.startswith(short) and long[-1] in finishes
        respaced = number + letters in plain[1] and other + other_letters in plain[0]
        if related and not (finish or respaced):
            return True
    return False
