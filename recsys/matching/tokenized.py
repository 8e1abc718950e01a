"""The text of both shops' listings, as terms, character n-grams and model codes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from dataset.normalize.quantities import DIMENSIONS, Quantity, find_quantities, split_quantities
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.text import UNSPACED, Tokens, cosine_tf_idf
from recsys.matching.ragged import explode, offsets, offsets_of

_MAX_TITLE, _MAX_DESCRIPTION = 250, 500
"""Characters. What identifies a product comes early."""
_SEPARATORS = r"[^\pL\pM\pN]+"
_POINT = "\ue000"
"""Stands for a decimal mark while text is split."""


@dataclass(frozen=True)
class Spellings:
    """Strings as rows of code points, forwards and backwards, to compare many pairs at once."""

    forwards: NDArray[np.uint16]
    backwards: NDArray[np.uint16]
    lengths: Ints

    @classmethod
    def of(cls, strings: NDArray[np.object_], width: int = 16) -> Self:
        def code_points(texts: Any) -> NDArray[np.uint16]:
            padded = np.array(texts, f"U{width}").astype(f"U{width + 1}")
            return padded.view(np.uint32).reshape(-1, width + 1).astype(np.uint16)

        lengths = np.fromiter(map(len, strings), np.int64, len(strings)).clip(max=width)
        return cls(code_points(strings), code_points([s[::-1] for s in strings]), lengths)

    def shared_ends(self, ours: Ints, theirs: Ints) -> tuple[Ints, Ints]:
        """The lengths of the common prefix and of the common suffix, which do not overlap."""
        prefix, suffix = (
            ((points[ours] != points[theirs]) | (points[ours] == 0)).argmax(axis=1)
            for points in (self.forwards, self.backwards)
        )
        shorter = np.minimum(self.lengths[ours], self.lengths[theirs])
        return prefix, np.minimum(suffix, shorter - prefix)


class Codes(NamedTuple):
    listed: sparse.csr_array
    """Listings by codes."""
    strings: NDArray[np.object_]
    spellings: Spellings
    weights: Floats
    """Up to 1, for a long code that at most two listings have."""


class Affixes(NamedTuple):
    """The numbers in each title, laid end to end, with the letters on either side."""

    starts: Ints
    numbers: Ints
    prefixes: Ints
    """-1 where there is none."""
    with_prefix: NDArray[np.object_]
    with_suffix: NDArray[np.object_]


class Quantities(NamedTuple):
    """Those of each listing's title and size, laid end to end."""

    starts: Ints
    dimensions: Ints
    """Positions in `DIMENSIONS`."""
    numbers: Floats
    unit_sizes: Floats

    @classmethod
    def of(cls, lists: Sequence[Sequence[Quantity]]) -> Self:
        table = [(DIMENSIONS.index(q.dimension), *q[1:]) for stated in lists for q in stated]
        dimensions, numbers, unit_sizes = np.array(table, float).reshape(-1, 3).T
        return cls(offsets(lists), dimensions.astype(int), numbers, unit_sizes)


class TokenizedListings:
    """A row for each of `listings`. A term is a run of letters or a number: KT4410 is two."""

    def __init__(self, listings: pd.DataFrame) -> None:
        self.count, self._shops = len(listings), listings["shop"].to_numpy()
        titles = listings["title"].str[:_MAX_TITLE]
        read = [split_quantities(title) for title in titles.tolist()]
        sizes = map(find_quantities, listings["size"].str[:_MAX_TITLE].tolist())
        self.quantities = Quantities.of(
            [(*stated, *size) for (stated, _), size in zip(read, sizes, strict=True)]
        )
        self._names = folded(pd.Series([rest for _, rest in read], dtype="str"))
        self._title, self._model = folded(titles), folded(listings["model"])
        self._description = listings["description"]
        brand, size, colour, options = (
            folded(listings[name].str[:_MAX_TITLE])
            for name in ("brand", "size", "colour", "options")
        )
        stated = _joined(self._title, brand, size, colour, self._model)
        self.run_together = _without_separators(_joined(stated, options))
        """All that is `offered`, without spaces or punctuation."""

        tokens = _tokens(pa.concat_arrays([self._names, stated, options, brand, size]))
        self.terms: NDArray[np.object_] = tokens.vocabulary.to_numpy(object)
        present = (tokens.counts() > 0).astype(np.float32)
        fields = [present[part * self.count : (part + 1) * self.count] for part in range(5)]
        self.names: sparse.csr_array = fields[0]
        """The title's terms, without its quantities."""
        self.stated: sparse.csr_array = fields[1]
        """The terms of the title, brand, size, colour and model."""
        self.offered: sparse.csr_array = fields[1].maximum(fields[2])
        """Those, and the terms of the variants' options."""
        self.brand_terms: sparse.csr_array = fields[3]
        self.size_terms: sparse.csr_array = fields[4]
        in_names = tokens.documents < self.count
        self._sequence = tokens.documents[in_names], tokens.terms[in_names]

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings.of(self.terms)

    @cached_property
    def numbers(self) -> Floats:
        """The value of each term; NaN for a word."""
        digits = pd.Series(self.terms, dtype="str").str.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?")
        return np.where(digits, self.terms, "nan").astype(float)

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def idf(self) -> Floats:
        """Of each term, from 0 to 1. Shops too small to tell count as 50 listings larger."""
        return 1 - np.log(self.stated.sum(axis=0).clip(min=1)) / np.log(self.count + 50)

    @cached_property
    def in_both_shops(self) -> Mask:
        """For each term."""
        return (self._shops @ self.stated > 0) & ((1 - self._shops) @ self.stated > 0)

    @cached_property
    def descriptions(self) -> NDArray[np.object_]:
        """Without spaces or punctuation."""
        return _without_separators(folded(self._description.str[:_MAX_DESCRIPTION]))

    @cached_property
    def codes(self) -> Codes:
        """The `model`, and words such as KX-TG63 or 25438, without punctuation."""
        model = pc.replace_substring_regex(self._model, _SEPARATORS, "")
        chunks = pc.utf8_split_whitespace(_joined(self._names, model))
        encoded = pc.list_flatten(chunks).dictionary_encode()
        plain = pd.Series(_without_separators(encoded.dictionary), dtype="str")
        is_code = plain.str.fullmatch("[a-z0-9]{3,30}") & plain.str.contains(
            "[a-z][0-9]|[0-9][a-z]|[0-9]{5}"
        )
        tokens = _numbered(chunks, encoded, plain.where(is_code))
        strings, listed = tokens.vocabulary.to_numpy(object), tokens.counts()
        spellings, others = Spellings.of(strings), np.maximum(listed.count_nonzero(axis=0) - 1, 1)
        return Codes(listed, strings, spellings, spellings.lengths.clip(max=8) / 8 / others**0.5)

    @cached_property
    def affixes(self) -> Affixes:
        """Of each number in a title, however it is spaced: HBD 5517 B has those of HBD5517B."""
        listings, terms = self._sequence
        lengths = self.spellings.lengths
        numbers = np.flatnonzero(self.is_number[terms] & (lengths[terms] >= 2))

        def beside(step: int, longest: int) -> Ints:
            places = (numbers + step).clip(0, len(terms) - 1)
            is_affix = ~self.is_number[terms[places]] & (lengths[terms[places]] <= longest)
            return np.where(is_affix & (listings[places] == listings[numbers]), terms[places], -1)

        prefixes, texts = beside(-1, 5), np.append(self.terms, "")
        initials = np.array([text[:1] for text in texts], object)
        return Affixes(
            offsets_of(listings[numbers], self.count),
            terms[numbers],
            prefixes,
            texts[prefixes] + texts[terms[numbers]],
            texts[terms[numbers]] + initials[beside(1, 4)],
        )

    @cached_property
    def tells_siblings_apart(self) -> Mask:
        """For each term of `names`: whether another title equals this one but for that term."""
        lengths = np.diff(self.names.indptr)
        owners = np.repeat(np.arange(self.count), lengths)
        # A set's hash is the sum of its terms', so one subtraction leaves a term out.
        hashes = pd.util.hash_array(self.terms)[self.names.indices].astype(np.int64) >> 24
        whole = np.bincount(owners, hashes, self.count) + self._shops
        rests, _ = pd.factorize(np.concatenate([whole[owners] - hashes, whole]))
        is_first = ~pd.Series(whole).duplicated().to_numpy()
        titles = np.bincount(rests, np.concatenate([is_first[owners], is_first]))
        return (titles[rests[: len(owners)]] > 1) & (lengths[owners] >= 3)

    def views(self) -> Iterator[sparse.csr_array]:
        """Unit vectors of the terms, and of the titles' character n-grams."""
        yield cosine_tf_idf(self.stated, hapax_weight=1)
        yield cosine_tf_idf(_character_grams(_without_separators(self._title)))


def folded(texts: pd.Series) -> pa.Array:
    """In lower case, without trade marks or Latin accents."""
    plain = pc.replace_substring_regex(pa.array(texts.to_numpy(), pa.large_string()), "[®™]", " ")
    bare = pc.replace_substring_regex(pc.utf8_normalize(plain, "NFKD"), "[\u0300-\u036f]", "")
    return pc.utf8_lower(bare)


def _joined(*texts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*texts, pa.scalar(" ", pa.large_string()))


def _without_separators(texts: pa.Array) -> NDArray[np.object_]:
    spaceless = pc.replace_substring(texts, " ", "")  # the commonest, and far faster than a regex
    return pc.replace_substring_regex(spaceless, _SEPARATORS, "").to_numpy(False)


def _tokens(texts: pa.Array) -> Tokens:
    """Texts are split at spaces, so that each distinct word is taken apart only once."""
    chunks = pc.utf8_split_whitespace(texts)
    words = pc.list_flatten(chunks).dictionary_encode()
    marked = pc.replace_substring_regex(words.dictionary, r"(\d)[.,](\d)", rf"\1{_POINT}\2")
    spaced = pc.replace_substring_regex(marked, rf"\d+(?:{_POINT}\d+)?|{UNSPACED}", r" \0 ")
    parts = pc.split_pattern_regex(spaced, rf"[^\pL\pM\pN{_POINT}]+")
    encoded = pc.list_flatten(parts).dictionary_encode()
    terms = pd.Series([_plain_number(term) or None for term in encoded.dictionary.to_pylist()])
    of_words = _numbered(parts, encoded, terms)
    uses, places = explode(
        offsets_of(of_words.documents, len(parts)), words.indices.to_numpy().astype(np.int64)
    )
    documents = pc.list_parent_indices(chunks).to_numpy()[uses]
    return Tokens(documents, of_words.terms[places], of_words.vocabulary, len(texts))


def _plain_number(term: str) -> str:
    """2.50 is 2.5, and 2.0 is 2."""
    return re.sub(rf"{_POINT}?0*$", "", term).replace(_POINT, ".") if _POINT in term else term


def _numbered(lists: pa.Array, encoded: pa.DictionaryArray, names: pd.Series) -> Tokens:
    """The items of `lists` as tokens. `names` has each distinct item's term, or is missing."""
    numbers, vocabulary = pd.factorize(names)
    terms = numbers[encoded.indices.to_numpy()]
    documents = pc.list_parent_indices(lists).to_numpy()
    return Tokens(documents[terms >= 0], terms[terms >= 0], pd.Index(vocabulary), len(lists))


def _character_grams(texts: NDArray[np.object_], length: int = 4) -> sparse.csr_array:
    """Counts of the n-grams that run across words, so that "Back Pack" is "Backpack"."""
    padding = " " * (length - 2)
    text = "".join(f"{text}{padding}\0" for text in texts)
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint16)
    starts = max(len(points) - length + 1, 0)
    grams, whole = np.zeros(starts, np.uint64), np.ones(starts, bool)
    for offset in range(length):
        grams <<= np.uint64(16)
        grams |= points[offset : offset + starts]
        whole &= points[offset : offset + starts] != 0
    terms, distinct = pd.factorize(grams[whole])
    documents = np.repeat(np.arange(len(texts)), [len(text) + length - 1 for text in texts])
    return Tokens(documents[:starts][whole], terms, pd.Index(distinct), len(texts)).counts()
