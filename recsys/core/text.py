"""Product text as tf-idf vectors (equations 4 and 5)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.parameters import Parameters
from recsys.core.stop_words import STOP_WORDS

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"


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
        lowered = pc.utf8_lower(pa.array(texts.to_numpy(), pa.large_string()))
        spaced = pc.replace_substring_regex(lowered, _UNSPACED, r" \0 ")
        split = pc.split_pattern_regex(spaced, r"[^\pL\pM\pN]+")
        encoded = pc.list_flatten(split).dictionary_encode()
        # Each distinct word is judged and stemmed once, however often it occurs.
        words = pd.Series(encoded.dictionary.to_pylist(), dtype=object)
        is_word = (words.str.len() > 1) | pc.match_substring_regex(
            encoded.dictionary, _UNSPACED
        ).to_numpy(False)
        wanted = is_word & ~words.isin(STOP_WORDS if drop_stop_words else ())
        stems = pd.Series(Stemmer.Stemmer("english").stemWords(list(words))) if stem else words
        term_of_word = pd.factorize(stems.where(wanted))[0]
        uses = pd.Series(np.bincount(encoded.indices.to_numpy(), minlength=len(words)))
        commonest = uses[wanted].groupby(term_of_word[wanted]).idxmax()
        vocabulary = pd.Index(words[commonest], dtype="str")
        terms = term_of_word[encoded.indices.to_numpy()]
        documents = pc.list_parent_indices(split).to_numpy()
        return cls(documents[terms >= 0], terms[terms >= 0], vocabulary, len(texts))

    def counts(self) -> sparse.csr_array:
        return self._counted(self.documents, self.terms, len(self.vocabulary))

    def bigram_counts(self) -> sparse.csr_array:
        """As `bigrams().counts()`, without naming millions of terms."""
        documents, terms, pairs = self._pairs()
        return self._counted(documents, terms, len(pairs))

    def bigrams(self) -> "Tokens":
        """Each two words in a row as one term."""
        documents, terms, pairs = self._pairs()
        first, second = np.divmod(pairs, max(len(self.vocabulary), 1))
        vocabulary = self.vocabulary[first] + " " + self.vocabulary[second]
        return Tokens(documents, terms, vocabulary, self.document_count)

    def character_counts(self) -> sparse.csr_array:
        """Runs of three and of four characters within words, which survive most respellings."""
        padded = [f" {word} " for word in self.vocabulary]
        runs = [[w[i : i + n] for n in (3, 4) for i in range(len(w) - n + 1)] for w in padded]
        codes, distinct = pd.factorize(np.array([run for word in runs for run in word], object))
        starts = np.cumsum([0, *map(len, runs)])
        spelling = sparse.csr_array(
            (np.ones(len(codes), np.float32), codes.astype(np.int32), starts.astype(np.int32)),
            (len(runs), len(distinct)),
        )
        return self.counts() @ spelling

    def _pairs(self) -> tuple[Ints, Ints, Ints]:
        joined = self.documents[:-1] == self.documents[1:]
        pairs = (self.terms[:-1] * len(self.vocabulary) + self.terms[1:])[joined]
        return self.documents[1:][joined], *pd.factorize(pairs)

    def _counted(self, documents: Ints, terms: Ints, width: int) -> sparse.csr_array:
        shape = self.document_count, width
        cells = documents.astype(np.int32), terms.astype(np.int32)
        return sparse.csr_array((np.ones(len(terms), np.float32), cells), shape)


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Equation 4: the raw count times log(N / df), neither smoothed nor normalised."""
    idf = np.log(counts.shape[0] / counts.count_nonzero(axis=0))
    return sparse.csr_array(counts * idf)


class TextParameters(Parameters):
    beta: float = Field(0.3, ge=0, description="Weight of bigrams beside single words")
    stem: bool = Field(True, description="Reduce words to their Porter2 stems")
    drop_stop_words: bool = Field(True, description="Leave out English function words")

    def content_vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """A row for each product, such that inner products are ContentSimilarity (equation 5)."""
        texts = pd.concat([left.text, right.text])
        tokens = Tokens.words(texts, stem=self.stem, drop_stop_words=self.drop_stop_words)
        unigrams, bigrams = tf_idf(tokens.counts()), tf_idf(tokens.bigram_counts())
        vectors = sparse.hstack([unigrams, np.sqrt(self.beta) * bigrams], format="csr")
        ours, theirs = vectors[: len(left)], vectors[len(left) :]
        # A term that only one shop uses adds nothing to any product between the shops.
        shared = (ours.count_nonzero(axis=0) > 0) & (theirs.count_nonzero(axis=0) > 0)
        return ours[:, shared], theirs[:, shared]
