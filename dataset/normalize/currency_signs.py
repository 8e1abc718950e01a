"""How currencies are spelled, and which of them a sign may stand for."""

import re
from functools import cache

import numpy as np
import pandas as pd

CODE_BY_SIGN = {
    "€": "EUR", "euro": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "руб": "RUB", "₩": "KRW",
    "₺": "TRY", "₴": "UAH", "грн": "UAH", "₪": "ILS", "฿": "THB", "₫": "VND", "₦": "NGN",
    "zł": "PLN", "kč": "CZK", "r$": "BRL", "us$": "USD", "ca$": "CAD", "au$": "AUD", "nz$": "NZD",
    "hk$": "HKD", "mx$": "MXN", "rmb": "CNY",
}  # fmt: skip
"""In lower case, and without a closing full stop."""
SHARED_SIGNS = {"$": "$", "¥": "¥", "￥": "¥", "kr": "kr", "rs": "Rs"}
"""Likewise, the spellings of the keys of `SHARING_A_SIGN`."""
SHARING_A_SIGN = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL JMD TTD BSD BBD BZD FJD NAD XCD DOP",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR MUR SCR",
}
_NEWER_CODES = {"MRU", "SLE", "VES", "XCG", "ZWG"}  # than price-parser's list
_ANY_CODE = re.compile(r"[A-Z]{3}|[A-Z]{0,3}[$£¥]|")


def code_of_sign(sign: str) -> str:
    """The ISO 4217 code of a sign or a code in any case; empty for any other text."""
    key = sign.lower().rstrip(".")
    if key in CODE_BY_SIGN or len(key) != 3:
        return CODE_BY_SIGN.get(key, "")

    from price_parser.parser import CURRENCY_CODES  # type: ignore[attr-defined]

    code = key.upper()
    return code if code in _NEWER_CODES or code in CURRENCY_CODES else ""


def is_currency_name(text: str) -> bool:
    """Whether a text is a known code or sign, and nothing else."""
    return text.lower().rstrip(".") in SHARED_SIGNS or bool(code_of_sign(text))


def is_currency_sign(text: str) -> bool:
    """Whether a text may stand beside an amount, even if it names no known currency."""
    return bool(_ANY_CODE.fullmatch(text)) or is_currency_name(text) or text.lower() in _symbols()


@cache
def _symbols() -> set[str]:
    from price_parser.parser import SAFE_CURRENCY_SYMBOLS

    return set(map(str.lower, SAFE_CURRENCY_SYMBOLS))


@cache
def may_be_one(ours: str, theirs: str) -> bool:
    """A `$` may be USD, or the currency of a bare number. Neither is taken for JPY."""
    return ours == theirs or any(
        sign in SHARING_A_SIGN and code in ("", *SHARING_A_SIGN[sign].split())
        for sign, code in ((ours, theirs), (theirs, ours))
    )


def kept_currency(before: pd.Series, after: pd.Series) -> np.ndarray:
    """Row by row. One shop that begins or ceases to name its currency has not changed it."""
    pairs = zip(before.tolist(), after.tolist(), strict=True)
    return np.array([not (old and new) or may_be_one(old, new) for old, new in pairs], bool)
