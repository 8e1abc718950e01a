"""When two spellings are one brand."""

import unicodedata

_TRADE_MARKS = str.maketrans("", "", "®™©℠")


def brand_key(name: str) -> str:
    """Equal for spellings that differ only in case, spacing, punctuation or trade marks."""
    plain = unicodedata.normalize("NFKC", name.translate(_TRADE_MARKS)).casefold()
    return "".join(c for c in plain if unicodedata.category(c)[0] in "LMN")
