"""Whether two prices are in one currency, when a source gives only a sign, or nothing."""

from functools import cache

import numpy as np
import pandas as pd

SHARING_A_SIGN = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL JMD TTD BSD BBD BZD FJD NAD XCD DOP",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR MUR SCR",
}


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
