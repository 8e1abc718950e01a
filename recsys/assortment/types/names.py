"""Type names: when two are the same, and how one is written."""

import re
from functools import lru_cache

import Stemmer

from dataset.product import CATEGORY_SEPARATOR
from recsys.assortment.types.lexicon import SYNONYMS

_WORD, _IGNORED = re.compile(r"\w+"), re.compile(r"\b[-'’]\b|\band\b")
_STEMMER = Stemmer.Stemmer("english", 0)  # its own cache is slower than stemming
_SYNONYM_STEMS = {_STEMMER.stemWord(word): _STEMMER.stemWord(to) for word, to in SYNONYMS.items()}
_PLURAL_RULES = (
    (r"(wear|ware|ing|llery|lry|ture|ment|gerie|keup|care|media|[^s]s|[^a-z])$", r"\1"),
    (r"\bmouse$", "mice"),
    (r"(ss|x|ch|sh)$", r"\1es"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"([lr])f$", r"\1ves"),
    (r"$", "s"),
)


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, number, punctuation, spacing or a synonym."""
    words = _WORD.findall(_IGNORED.sub("", name.casefold()))
    singular = [word[:-3] + "f" if word.endswith(("lves", "rves")) else word for word in words]
    return "".join([_SYNONYM_STEMS.get(stem, stem) for stem in _STEMMER.stemWords(singular)])


def kinds(name: str) -> list[str]:
    """`Clothing > Rain coats & jackets` lists `Rain coats` and `jackets`."""
    leaf = name.split(CATEGORY_SEPARATOR)[-1]
    return [part.strip() for part in re.split(r"[&,/+]|\band\b", leaf) if part.strip()]


def plural(noun: str) -> str:
    pattern, ending = next(rule for rule in _PLURAL_RULES if re.search(rule[0], noun))
    return re.sub(pattern, ending, noun)


def capitalised(name: str) -> str:
    """With a capital first letter, and abbreviations as in `LCD TVs`."""
    name = re.sub(r"\b[b-df-hj-np-rtv-xz]{2,4}(?=s?\b)", lambda letters: letters[0].upper(), name)
    return name[:1].upper() + name[1:]
