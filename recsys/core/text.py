"""Tokenising and tf-idf. On Arrow, this is five times as fast as scikit-learn's vectorisers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer
from scipy import sparse

from recsys.core.arrays import Ints
from recsys.core.similarity import normalize_sparse

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
# The usual lists also drop "top", "back", "front", "full" and "thin", which describe products.
_FUNCTION_WORDS = """
    a about above after again against all also am an and another any are as at be because been
    before being below between both but by can cannot could did do does doing during each either
    even ever every few for from further had has have having he her here hers herself him himself
    his how however i if in into is it its itself just ll may me might more most much must my
    myself neither no nor not now of off on once only onto or other our ours ourselves out over own
    re same shall she should since so some such than that the their theirs them themselves then
    there these they this those though through to too under until up upon us ve very was we were
    what when where whether which while who whom whose why will with within without would yet you
    your yours yourself yourselves
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


@dataclass(frozen=True)
class Tokens:
    """Running text as numbers: token i is `vocabulary[terms[i]]` and stands in `documents[i]`.

    A term that is a stem is named by its commonest word.
    """

    documents: Ints
    terms: Ints
    vocabulary: pd.Index
    document_count: int

    @classmethod
    def words(cls, texts: pd.Series, *, stem: bool, drop_stop_words: bool) -> Self:
        """Lower-case runs of two or more letters or digits, and single Chinese or Japanese ones."""
        # Splitting at spaces is cheap, so the costly patterns see each distinct chunk only once.
        spans = pc.ascii_split_whitespace(pa.array(texts.to_numpy(), pa.large_string()))
        chunks = pc.list_flatten(spans).dictionary_encode()
        spaced = pc.replace_substring_regex(pc.utf8_lower(chunks.dictionary), UNSPACED, r" \0 ")
        split = pc.split_pattern_regex(spaced, r"[^\pL\pM\pN]+")
        encoded = pc.list_flatten(split).dictionary_encode()
        in_text = pa.ListArray.from_arrays(split.offsets, encoded.indices).take(chunks.indices)
        tokens = pc.list_flatten(in_text).to_numpy()
        documents = np.asarray(pc.list_parent_indices(spans))[pc.list_parent_indices(in_text)]
        # Each distinct word is judged and stemmed once, however often it occurs.
        words = pd.Series(encoded.dictionary.to_pylist(), dtype=object)
        is_word = (words.str.len() > 1) | pc.match_substring_regex(
            encoded.dictionary, UNSPACED
        ).to_numpy(False)
        wanted = is_word & ~words.isin(STOP_WORDS if drop_stop_words else ())
        stems = pd.Series(Stemmer.Stemmer("english").stemWords(list(words))) if stem else words
        term_of_word = pd.factorize(stems.where(wanted))[0]
        uses = pd.Series(np.bincount(tokens, minlength=len(words)))
        commonest = uses[wanted].groupby(term_of_word[wanted]).idxmax()
        vocabulary = pd.Index(words[commonest], dtype="str")
        terms = term_of_word[tokens]
        return cls(documents[terms >= 0], terms[terms >= 0], vocabulary, len(texts))

    def counts(self) -> sparse.csr_array:
        return self._counted(self.documents, self.terms, len(self.vocabulary))

    def bigram_counts(self) -> sparse.csr_array:
        """As `bigrams().counts()`, without naming millions of terms."""
        documents, terms, pairs = self._pairs()
        return self._counted(documents, terms, len(pairs))

    def bigrams(self) -> Tokens:
        """Each two words in a row as one term."""
        documents, terms, pairs = self._pairs()
        first, second = np.divmod(pairs, max(len(self.vocabulary), 1))
        vocabulary = self.vocabulary[first] + " " + self.vocabulary[second]
        return Tokens(documents, terms, vocabulary, self.document_count)

    def character_counts(self) -> sparse.csr_array:
        """Character 3- and 4-grams within words, which survive most respellings."""
        padded = [f" {word} " for word in self.vocabulary]
        runs = [[w[i : i + n] for n in (3, 4) for i in range(len(w) - n + 1)] for w in padded]
        codes, distinct = pd.factorize(np.array([run for word in runs for run in word], object))
        starts = np.cumsum([0, *map(len, runs)])
        ngrams = sparse.csr_array(
            (np.ones(len(codes), np.float32), codes.astype(np.int32), starts.astype(np.int32)),
            (len(runs), len(distinct)),
        )
        return self.counts() @ ngrams

    def _pairs(self) -> tuple[Ints, Ints, Ints]:
        joined = self.documents[:-1] == self.documents[1:]
        pairs = (self.terms[:-1] * len(self.vocabulary) + self.terms[1:])[joined]
        return self.documents[1:][joined], *pd.factorize(pairs)

    def _counted(self, documents: Ints, terms: Ints, width: int) -> sparse.csr_array:
        shape = self.document_count, width
        cells = documents.astype(np.int32), terms.astype(np.int32)
        return sparse.csr_array((np.ones(len(terms), np.float32), cells), shape)


def cosine_tf_idf(counts: sparse.csr_array, hapax_weight: float = 0.5) -> sparse.csr_array:
    """Sublinear counts times a smoothed idf, at unit length.

    A term that one product alone uses is often a typo or a code, so it has `hapax_weight`.
    """
    frequency = counts.count_nonzero(axis=0)
    idf = np.log((1 + counts.shape[0]) / (1 + frequency)) + 1
    idf[frequency == 1] *= hapax_weight
    weights = counts.astype(np.float32)
    weights.data = (1 + np.log(weights.data)) * idf.astype(np.float32)[weights.indices]
    return normalize_sparse(weights, p=2)
