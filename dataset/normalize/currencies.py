"""Whether two prices are in one currency, when a source gives only a sign, or nothing."""

import numpy as np
import pandas as pd

_CODES_BY_SIGN = {
    "$": ("ARS", "AUD", "BRL", "CAD", "CLP", "COP", "HKD", "MXN", "NZD", "SGD", "TWD", "USD"),
    "¥": ("CNY", "JPY"),
    "kr": ("DKK", "ISK", "NOK", "SEK"),
    "Rs": ("INR", "LKR", "MUR", "NPR", "PKR"),
}
_SIGN_BY_CODE = {code: sign for sign, codes in _CODES_BY_SIGN.items() for code in codes}


def may_be_one_currency(one: pd.Series, other: pd.Series) -> np.ndarray:
    """Row by row. "$" may be USD or CAD, and no currency may be any; USD is not CAD."""
    unknown = (one == "") | (other == "")
    signed = (one.map(_SIGN_BY_CODE).astype("str") == other) | (
        other.map(_SIGN_BY_CODE).astype("str") == one
    )
    return (unknown | signed | (one == other)).to_numpy(bool)
