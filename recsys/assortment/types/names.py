"""Type names: when two are the same, and how one is written."""

import re
from functools import lru_cache

import Stemmer

from dataset.product import CATEGORY_SEPARATOR

_STEMMER = Stemmer.Stemmer("english")
_UNCOUNTABLE = ("wear", "ware", "ing", "ery", "lry", "ture", "ment", "ie", "up", "s")


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, number, punctuation or spacing."""
    words = re.findall(r"\w+", re.sub(r"(?<=\w)[-'’](?=\w)", "", name.casefold()))
    singular = [re.sub(r"(?<=[lr])ves$", "f", word) for word in words if word != "and"]
    return "".join(_STEMMER.stemWords(singular))


def noun_keys(name: str) -> list[str]:
    """The keys of the head nouns in a name: `Clothing > Rain coats & jackets` has two."""
    return [name_key(phrase.split()[-1]) for phrase in phrases(name)]


def phrases(name: str) -> list[str]:
    """The kinds that a name lists."""
    leaf = name.split(CATEGORY_SEPARATOR)[-1]
    return [part.strip() for part in re.split(r"[&,/+]|\band\b", leaf) if part.strip()]


def plural(noun: str) -> str:
    if re.search(r"(ss|x|ch|sh)$", noun):
        return f"{noun}es"
    if noun.endswith(_UNCOUNTABLE) or not noun.isascii():
        return noun
    return re.sub(r"(?<=[lr])f$", "ve", re.sub(r"(?<=[^aeiou])y$", "ie", noun)) + "s"


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
