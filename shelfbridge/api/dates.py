"""Dates as `--at`, `--since` and `--until` take them."""

import re
from datetime import date, datetime, timedelta

from dataset.days import today
from dataset.errors import InputError

DateLike = date | str

_DAYS_IN = {"d": 1, "w": 7}


def as_date(given: DateLike | None, option: str) -> date | None:
    """From ISO 8601, or from an age such as `7d` or `4w`. History is kept by the day."""
    if not isinstance(given, str):
        return given.date() if isinstance(given, datetime) else given
    if age := re.fullmatch(r"(\d{1,4})([dw])", given.strip()):
        return today() - timedelta(int(age[1]) * _DAYS_IN[age[2]])
    try:
        return datetime.fromisoformat(given.strip()).date()
    except ValueError:
        forms = "a date such as 2026-08-31, or an age such as 7d or 4w"
        raise InputError(f"{option} takes {forms}, not {given!r}") from None
