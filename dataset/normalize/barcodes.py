"""GTINs: EAN, UPC and ISBN barcodes."""

import re
import unicodedata

_LABELLED = re.compile(
    r"(?:(?:gtin|ean|upc|isbn)(?:-?(?:8|1[0234]|[ae])\b)?:?|\(01\))?(.*)", re.I | re.S
)
_NUMBER = re.compile(r"([0-9]{1,14})(?:[.,]0+)?|([1-9])[.,]([0-9]{7,13})e\+?([0-9]{1,2})", re.I)
_RESTRICTED = re.compile(r"2|0[245]|9[89]|00000[02]")
"""GS1 prefixes of a 13-digit form that each shop assigns for itself, and those of coupons."""


def find_gtin(text: str) -> str:
    """The digits, if they are as many as a GTIN has; otherwise empty."""
    digits = re.sub(r"[\s-]", "", text)
    return digits if re.fullmatch("[0-9]{8}|[0-9]{12,14}", digits) and int(digits) else ""


def barcode_key(text: str) -> str:
    """Equal for every spelling of one barcode: as a UPC, an EAN or an ISBN, or from a spreadsheet.

    Empty unless the check digit fits and the code means one product in every shop.
    """
    digits = text if text.isascii() and text.isdigit() else _digits(text)
    if len(set(digits)) < 2 or not 8 <= len(digits) <= 14:
        return ""
    valid = next(filter(_has_check_digit, _readings(digits)), "").zfill(14)
    return "" if _RESTRICTED.match(valid, 1) else valid.lstrip("0")


def _digits(text: str) -> str:
    """Without a label, quotes, grouping or decimals. A rounded number, as 4.00638E+12, has none."""
    quoted = unicodedata.normalize("NFKC", text).strip("='\"’`# \t")
    bare = re.sub(r"[\s\u200b-\u200f‐-―-]", "", _LABELLED.sub(r"\1", quoted, 1))
    if re.fullmatch(r"[0-9]{1,3}([.,'][0-9]{3}){2,}|[0-9]{9}[xX]", bare):
        return re.sub("[.,']", "", bare).upper()
    if not (number := _NUMBER.fullmatch(bare)):
        return ""
    whole, first, decimals, exponent = number.groups()
    # A float drops its last zeros, and more than one of them is more likely rounding.
    return whole or (first + decimals).ljust(int(exponent) + 1, "0") * (
        0 <= int(exponent) - len(decimals) <= 1
    )


def _readings(digits: str) -> list[str]:
    """What the digits may stand for, the likeliest first."""
    if len(digits) == 10:
        values = [10 if digit == "X" else int(digit) for digit in digits]
        if sum(place * value for place, value in enumerate(values, start=1)) % 11 == 0:
            return [f"978{digits[:9]}{check}" for check in range(10)]
    if len(digits) == 8 and digits[0] == "0":
        return [_expanded(digits)]
    return [digits] if digits.isdigit() else []


def _expanded(upc_e: str) -> str:
    """The UPC-A whose zeros a UPC-E leaves out; its seventh digit says where."""
    body, last, check = upc_e[:6], upc_e[6], upc_e[7]
    if last in "012":
        return f"{body[:3]}{last}0000{body[3:]}{check}"
    if last in "34":
        return f"{body[: int(last) + 1]}00000{body[int(last) + 1 :]}{check}"
    return f"{body}0000{last}{check}"


def _has_check_digit(digits: str) -> bool:
    return (sum(map(int, digits[::-2])) + 3 * sum(map(int, digits[-2::-2]))) % 10 == 0
