"""When two spellings are one brand."""

import re
import unicodedata
from functools import lru_cache

_TRADE_MARKS = re.compile(r"[®™©℠]|\((?:r|tm|c)\)", re.IGNORECASE)
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_AND = re.compile(r"(?<=\s)and(?=\s)")


@lru_cache(maxsize=2**16)
def brand_key(name: str) -> str:
    """Equal for spellings that differ only in case, accents, punctuation or trade marks."""
    letters = unicodedata.normalize("NFKD", _TRADE_MARKS.sub("", name)).casefold()
    plain = unicodedata.normalize("NFC", _AND.sub("", _LATIN_ACCENTS.sub("", letters)))
    return "".join(c for c in plain if unicodedata.category(c)[0] in "LMN")
