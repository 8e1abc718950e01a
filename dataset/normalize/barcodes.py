"""GTINs: EAN, UPC and ISBN-13 barcodes."""

import re


def find_gtin(text: str) -> str:
    """The digits, if they are as many as a GTIN has; otherwise empty."""
    digits = _digits(text)
    return digits if len(digits) in (8, 12, 13, 14) and int(digits) else ""


def barcode_key(text: str) -> str:
    """Equal for a UPC and its EAN, which has a leading zero. Empty unless the check digit fits."""
    digits = _digits(text)
    check = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits[::-1]))
    return "" if check % 10 or len(set(digits)) == 1 else digits.lstrip("0")


def _digits(text: str) -> str:
    digits = re.sub(r"[\s-]", "", text)
    return digits if re.fullmatch("[0-9]{8,14}", digits) else ""
