"""Prices, ratings and counts as shops write them."""

import re
from typing import Any

from price_parser import Price

from crawler.pages.embedded import plain

_FOR_MACHINES = re.compile(r"\d{1,12}(\.\d+)?")
_WITHOUT_CENTS = {"CLP", "COP", "HUF", "IDR", "ISK", "JPY", "KRW", "PYG", "VND"}
_MAX_PRICE = 1e12
_CURRENCY_SIGNS = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", "₺": "TRY", "₴": "UAH", "₪": "ILS",
    "zł": "PLN", "Kč": "CZK", "R$": "BRL", "US$": "USD", "CA$": "CAD", "AU$": "AUD", "NZ$": "NZD",
}  # fmt: skip


def price(value: Any, currency: str = "") -> float | None:
    """None for zero too, which shops write when they will not say."""
    written = plain(value)[:100]
    grouped = currency in _WITHOUT_CENTS and re.fullmatch(r"\d{1,3}\.\d{3}", written)
    if _FOR_MACHINES.fullmatch(written) and not grouped:
        return float(written) or None
    amount = Price.fromstring(written).amount_float
    return amount if amount and amount < _MAX_PRICE else None


def currency_code(written: str) -> str:
    """Empty for a sign that many currencies share, such as `$`."""
    sign = written.upper() if written.isalpha() else Price.fromstring(written).currency or ""
    return sign if re.fullmatch("[A-Z]{3}", sign) else _CURRENCY_SIGNS.get(sign, "")


def rating(value: str, best: str = "") -> float | None:
    """Out of five."""
    stars, scale = _decimal(value), _decimal(best) or 5
    return round(stars * 5 / scale, 3) if stars and stars <= scale else None


def count(written: str) -> int | None:
    match = re.search(r"\d{1,3}(?:[,.\s]\d{3}){1,2}\b|\d{1,9}", written)
    return int(re.sub(r"\D", "", match[0])) if match else None


def gtin(written: str) -> str:
    digits = re.sub(r"[\s-]", "", written)
    return digits if re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) and int(digits) else ""


def _decimal(written: str) -> float | None:
    match = re.search(r"\d{1,3}(?:[.,]\d+)?", written)
    return float(match[0].replace(",", ".")) if match else None
